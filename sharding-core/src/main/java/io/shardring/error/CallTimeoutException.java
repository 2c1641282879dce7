package io.shardring.error;

/** No answer came before the call's deadline. */
public final class CallTimeoutException extends ShardringException {
    public CallTimeoutException(String what, boolean mayHaveRun) {
        super(what + ". " + outcome(mayHaveRun), mayHaveRun, null);
    }
}
