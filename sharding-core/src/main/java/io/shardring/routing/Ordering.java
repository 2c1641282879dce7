package io.shardring.routing;

import io.shardring.node.Futures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a command from overtaking an earlier one that takes several steps, if the two touch the same thing.
 *
 * <p>Work claims things to read and things to write, and starts once the earlier work that conflicts with it has
 * finished. Commands of one step claim nothing while no such work is open: each node's queue keeps their order.
 */
final class Ordering {
    private final Map<Object, Gate> gates = new HashMap<>();
    private final Queue<Ticket> ready = new ArrayDeque<>();
    private boolean starting;

    boolean isIdle() {
        return gates.isEmpty();
    }

    /** Starts the work in its turn, and keeps later work waiting until the future that it returns has completed. */
    void enter(Claims claims, Supplier<CompletableFuture<?>> work) {
        Ticket ticket = new Ticket(claims, work);
        for (Object thing : claims.writes()) {
            Gate gate = gates.computeIfAbsent(thing, ignored -> new Gate());
            ticket.waitFor(gate.writer);
            gate.readers.forEach(ticket::waitFor);
            gate.readers.clear();
            gate.writer = ticket;
        }
        for (Object thing : claims.reads()) {
            Gate gate = gates.computeIfAbsent(thing, ignored -> new Gate());
            ticket.waitFor(gate.writer);
            gate.readers.add(ticket);
        }
        if (ticket.waiting == 0) {
            start(ticket);
        }
    }

    private void start(Ticket ticket) {
        Futures.start(() -> ticket.work.get().thenApply(ignored -> true))
                .whenComplete((ignored, failure) -> finish(ticket));
    }

    private void finish(Ticket ticket) {
        ticket.claims.writes().forEach(thing -> leave(thing, ticket));
        ticket.claims.reads().forEach(thing -> leave(thing, ticket));
        for (Ticket follower : ticket.followers) {
            if (--follower.waiting == 0) {
                ready.add(follower);
            }
        }
        // A loop and not recursion, because a pipeline can make a chain of any length.
        if (!starting) {
            starting = true;
            while (!ready.isEmpty()) {
                start(ready.remove());
            }
            starting = false;
        }
    }

    private void leave(Object thing, Ticket ticket) {
        Gate gate = gates.get(thing);
        if (gate == null) {
            return;
        }
        gate.readers.remove(ticket);
        if (gate.writer == ticket) {
            gate.writer = null;
        }
        if (gate.writer == null && gate.readers.isEmpty()) {
            gates.remove(thing);
        }
    }

    /** The last open work that writes a thing, and the open work that has read it since. */
    private static final class Gate {
        final Set<Ticket> readers = new LinkedHashSet<>();

        @Nullable
        Ticket writer;
    }

    private static final class Ticket {
        final Claims claims;
        final Supplier<CompletableFuture<?>> work;
        final List<Ticket> followers = new ArrayList<>();
        int waiting;

        Ticket(Claims claims, Supplier<CompletableFuture<?>> work) {
            this.claims = claims;
            this.work = work;
        }

        void waitFor(@Nullable Ticket earlier) {
            if (earlier != null && earlier != this) {
                earlier.followers.add(this);
                waiting++;
            }
        }
    }
}
