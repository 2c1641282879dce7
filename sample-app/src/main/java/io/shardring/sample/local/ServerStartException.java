package io.shardring.sample.local;

/** A local server could not be run, or ended before it served. */
public final class ServerStartException extends RuntimeException {
    ServerStartException(String name, Exception cause) {
        super("Server \"" + name + "\" did not start: " + cause.getMessage(), cause);
    }
}
