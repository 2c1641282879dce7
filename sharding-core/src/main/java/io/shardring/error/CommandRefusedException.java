package io.shardring.error;

/** A ring cannot give the answer that one Redis would, so nothing was applied. Sending it again will not help. */
public final class CommandRefusedException extends ShardringException {
    public CommandRefusedException(String message) {
        super(message, false, null);
    }
}
