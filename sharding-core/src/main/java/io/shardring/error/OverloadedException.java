package io.shardring.error;

/** A bounded queue or pool is full. The command was not sent, and may succeed later. */
public final class OverloadedException extends ShardringException {
    public OverloadedException(String what) {
        super(what + ". " + outcome(false), false, null);
    }
}
