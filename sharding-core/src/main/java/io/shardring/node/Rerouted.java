package io.shardring.node;

/** The ring changed before a request was written, so its sender must route it again. Callers never see this. */
public final class Rerouted extends RuntimeException {
    public Rerouted() {
        super("the ring changed before the command was sent", null, false, false);
    }

    public static boolean caused(Throwable failure) {
        return Futures.cause(failure) instanceof Rerouted;
    }
}
