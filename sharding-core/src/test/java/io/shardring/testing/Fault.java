package io.shardring.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** One disturbance of a {@link Relay}, which lasts until it is lifted or closed. For any thread. */
public final class Fault implements AutoCloseable {
    private final Traffic traffic;
    private final Effect effect;
    private final Set<RelayedConnection> marked = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Boolean> hit = new CompletableFuture<>();
    private final CompletableFuture<Boolean> lifted = new CompletableFuture<>();

    /** What happens to one read. It may block. Bytes are Latin-1 text, and the end of the stream is empty. */
    interface Effect {
        /** Returns the bytes to pass on. */
        String apply(String bytes, RelayedConnection connection, CompletableFuture<Boolean> lifted);
    }

    Fault(Traffic traffic, Effect effect) {
        this.traffic = traffic;
        this.effect = effect;
    }

    /** Whether any bytes have met it. */
    public boolean isHit() {
        return hit.isDone();
    }

    /** Waits until some bytes have met it. */
    public Fault awaitHit() {
        assertThat(hit).as("bytes that match %s", traffic).succeedsWithin(30, TimeUnit.SECONDS);
        return this;
    }

    /** Lets held bytes go on, and leaves later ones alone. */
    public void lift() {
        lifted.complete(true);
    }

    @Override
    public void close() {
        lift();
    }

    boolean isLifted() {
        return lifted.isDone();
    }

    boolean covers(RelayedConnection connection) {
        return traffic.name().matcher(connection.name()).matches()
                && (traffic.marker().isEmpty() || marked.contains(connection));
    }

    String apply(RelayedConnection connection, boolean request, String bytes) {
        if (request && !traffic.marker().isEmpty() && bytes.contains(traffic.marker())) {
            marked.add(connection);
        }
        if (isLifted() || !(request ? traffic.requests() : traffic.replies()) || !covers(connection)) {
            return bytes;
        }
        hit.complete(true);
        return effect.apply(bytes, connection, lifted);
    }
}
