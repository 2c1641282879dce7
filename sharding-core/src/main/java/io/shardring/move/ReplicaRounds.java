package io.shardring.move;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.ring.Replicas;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lets many callers share their waits for one node's replicas, since each wait takes a connection of its own. */
final class ReplicaRounds {
    private final Node node;
    private final Duration timeout;
    private CompletableFuture<Boolean> running = completedFuture(true);
    private @Nullable CompletableFuture<Boolean> next;

    ReplicaRounds(Node node, Duration timeout) {
        this.node = node;
        this.timeout = timeout;
    }

    /** Completes once the replicas have all that the node has answered so far. */
    CompletableFuture<Boolean> await() {
        long connection = node.line().connections();
        if (next == null && !running.isDone()) {
            // The round under way may have begun before what the caller saw.
            next = Futures.settled(List.of(running)).thenCompose(ignored -> {
                next = null;
                return begin();
            });
        }
        return (next == null ? begin() : next).thenApply(ignored -> Replicas.requireSameServer(node, connection));
    }

    private CompletableFuture<Boolean> begin() {
        running = Replicas.await(node, timeout);
        return running;
    }
}
