package io.shardring.error;

/** A request to plan, start or steer a reshard was not carried out. The ring is as it was. */
public final class ReshardRefusedException extends ShardringException {
    public ReshardRefusedException(String message) {
        super(message, false, null);
    }
}
