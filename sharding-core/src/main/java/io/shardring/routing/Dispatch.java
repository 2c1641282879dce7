package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.command.Options;
import io.shardring.error.CallTimeoutException;
import io.shardring.move.Settlement;
import io.shardring.node.Futures;
import io.shardring.node.Rerouted;
import io.shardring.resp.Bytes;
import io.shardring.ring.Phase;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Starts work when its keys may be used: at once, unless some are moving. A moving key waits out {@code PREPARE}, and
 * is settled in {@code MOVING}. Work on one tag keeps its order, also across a change of epoch: requests that had not
 * been written are routed again first, and then all that was waiting here, in the order in which it came.
 */
final class Dispatch implements Ring.Listener {
    private final Ring ring;
    private Ordering ordering = new Ordering();
    private Set<Waiting<?>> waiting = new LinkedHashSet<>();
    private Set<Waiting<?>> interrupted = Set.of();
    private Settlement settlement;

    Dispatch(Ring ring) {
        this.ring = ring;
        settlement =
                new Settlement(ring.topology(), ring.loop(), ring.settings().timeout());
        ring.listen(this);
    }

    /** Whether the command can be sent now, with nothing to wait for. */
    boolean isClear(Command command) {
        Topology topology = ring.topology();
        return ordering.isIdle()
                && (topology.isStable()
                        || (!reachesWholeTag(command)
                                && command.routedBy().stream().allMatch(settlement::isSettled)));
    }

    private boolean reachesWholeTag(Command command) {
        return (command.kind() == Kind.SCRIPT && ring.settings().reshard().settleTags())
                || !Options.sortPatterns(command).isEmpty()
                || command.members().stream().anyMatch(this::reachesWholeTag);
    }

    /** Runs the work under the topology that its keys are ready in, and again if that ends before it has been sent. */
    <T> CompletableFuture<T> run(Call call, Command command, Function<Topology, CompletableFuture<T>> work) {
        return run(call, command, call::isDone, work);
    }

    /** For work that may have to outlive its call. It is dropped only if the given test says so. */
    <T> CompletableFuture<T> run(
            Call call, Command command, BooleanSupplier unwanted, Function<Topology, CompletableFuture<T>> work) {
        Waiting<T> entry = new Waiting<>(call, command, unwanted, work);
        entry.enter();
        return entry.result;
    }

    @Override
    public void beforeReroute() {
        interrupted = waiting;
        waiting = new LinkedHashSet<>();
        ordering = new Ordering();
        settlement =
                new Settlement(ring.topology(), ring.loop(), ring.settings().timeout());
    }

    @Override
    public CompletableFuture<?> adopted(Topology topology) {
        interrupted.forEach(Waiting::enter);
        interrupted = Set.of();
        return completedFuture(true);
    }

    private final class Waiting<T> {
        final CompletableFuture<T> result = new CompletableFuture<>();
        private final Call call;
        private final Command command;
        private final BooleanSupplier unwanted;
        private final Function<Topology, CompletableFuture<T>> work;

        Waiting(Call call, Command command, BooleanSupplier unwanted, Function<Topology, CompletableFuture<T>> work) {
            this.call = call;
            this.command = command;
            this.unwanted = unwanted;
            this.work = work;
        }

        void enter() {
            Topology topology = ring.topology();
            if (isClear(command)) {
                start(topology);
                return;
            }
            waiting.add(this);
            ordering.enter(
                    Claims.exclusive(topology, call, command),
                    () -> ready(topology).whenComplete((ignored, failure) -> {
                        // After a change of epoch this entry is waiting anew.
                        if (topology.isCurrent() && waiting.remove(this)) {
                            if (failure == null) {
                                start(topology);
                            } else {
                                result.completeExceptionally(failure);
                            }
                        }
                    }));
        }

        private CompletableFuture<?> ready(Topology topology) {
            if (!topology.isCurrent() || unwanted.getAsBoolean()) {
                return failedFuture(new CancellationException());
            }
            List<Bytes> keys = command.routedBy();
            if (keys.stream().noneMatch(topology::moves)) {
                return completedFuture(true);
            }
            if (topology.record().phase() == Phase.PREPARE) {
                return ring.loop().after(ring.settings().timeout()).thenRun(() -> {
                    throw new CallTimeoutException(
                            command.name() + " waited in vain for a reshard to start moving its key", false);
                });
            }
            if (command.kind() == Kind.PUBLISH) {
                return completedFuture(true);
            }
            return reachesWholeTag(command) ? settlement.settleTag(keys.get(0)) : settlement.settle(keys);
        }

        private void start(Topology topology) {
            Futures.start(() -> work.apply(topology)).whenComplete((value, failure) -> {
                if (failure == null) {
                    result.complete(value);
                } else if (Rerouted.caused(failure)) {
                    enter();
                } else {
                    result.completeExceptionally(failure);
                }
            });
        }
    }
}
