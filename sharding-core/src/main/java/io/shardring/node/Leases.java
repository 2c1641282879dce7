package io.shardring.node;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.error.NodeUnavailableException;
import io.shardring.error.OverloadedException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A node's pool of connections for commands that block or watch, which cannot share one. */
public final class Leases {
    /** With more callers blocked on one node, the next is refused. */
    static final int MAX = 1024;

    private static final long IDLE_TICKS = Loop.ticks(Duration.ofSeconds(10));

    private final String node;
    private final Supplier<CompletableFuture<Link>> dial;
    private final Set<Link> open = new HashSet<>();
    private final Deque<Link> idle = new ArrayDeque<>();
    private final Set<Link> watching = new HashSet<>();
    private int dialling;
    private int fewestIdle;
    private long ticks;

    Leases(String node, Supplier<CompletableFuture<Link>> dial) {
        this.node = node;
        this.dial = dial;
    }

    /** A connection for the caller alone, who then gives it back or closes it. */
    CompletableFuture<Link> take() {
        Link link = idle.pollFirst();
        fewestIdle = Math.min(fewestIdle, idle.size());
        if (link != null) {
            return completedFuture(link);
        }
        if (open.size() + dialling >= MAX) {
            return failedFuture(new OverloadedException(
                    "Node \"" + node + "\" already has " + MAX + " callers that block or watch, which is the limit"));
        }
        dialling++;
        return dial.get().handle((opened, failure) -> {
            dialling--;
            if (failure != null) {
                throw new NodeUnavailableException(node, Dialer.reason(failure), false, null);
            }
            open.add(opened);
            opened.closed().thenRun(() -> {
                open.remove(opened);
                idle.remove(opened);
                watching.remove(opened);
            });
            return opened;
        });
    }

    /** Notes that a leased connection watches keys, until it is given back or closed. */
    public void watching(Link link) {
        if (link.isOpen()) {
            watching.add(link);
        }
    }

    public boolean isWatching() {
        return !watching.isEmpty();
    }

    /** Takes back a connection that owes no reply and watches nothing. */
    public void giveBack(Link link) {
        watching.remove(link);
        if (link.isOpen()) {
            idle.addFirst(link);
        }
    }

    /** Closes the connections that nobody has needed for a while. */
    void tick() {
        if (++ticks % IDLE_TICKS == 0) {
            for (int i = 0; i < fewestIdle && !idle.isEmpty(); i++) {
                idle.removeLast().close("it was idle");
            }
            fewestIdle = idle.size();
        }
    }

    void closeAll(String reason) {
        List.copyOf(open).forEach(link -> link.close(reason));
    }
}
