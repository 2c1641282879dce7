package io.shardring.error;

/** A command that writes to several nodes succeeded on some and failed on others. The message names both. */
public final class PartialFailureException extends ShardringException {
    public PartialFailureException(String message, Throwable cause) {
        super(message, true, cause);
    }
}
