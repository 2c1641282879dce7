package io.shardring.reshard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.error.NodeUnavailableException;
import io.shardring.error.ReshardRefusedException;
import io.shardring.move.Progress;
import io.shardring.node.Futures;
import io.shardring.placement.Layout;
import io.shardring.placement.RingMap;
import io.shardring.resp.ErrorReply;
import io.shardring.ring.Phase;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import io.shardring.ring.Yaml;
import io.shardring.settings.InvalidSettingsException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plans, starts and steers a change of layout. Any instance may be asked, and all of them follow. The methods block, and
 * throw {@link ReshardRefusedException} if they change nothing.
 */
public final class Resharding {
    private static final Duration FENCE_WAIT = Duration.ofSeconds(6);

    private final Ring ring;
    private final Coordinator coordinator;
    private final ReentrantLock preflight = new ReentrantLock();

    /** Applications get one from {@code Shardring.resharding()}. */
    public Resharding(Ring ring, Coordinator coordinator) {
        this.ring = ring;
        this.coordinator = coordinator;
    }

    /**
     * Scans every node to see what the change would move, and runs the checks. It changes nothing, and sends no
     * credentials to an address that the ring and its settings do not already have.
     */
    public ReshardPlan plan(ReshardRequest request) {
        return alone(() -> new Preflight(ring, Target.of(ring, request), false).run());
    }

    /** Who would own which part of the ring after the change, and who does now. It asks no node. */
    public RingMap preview(ReshardRequest request) {
        Target target = Target.of(ring, request);
        Layout proposed = target.record().to();
        return RingMap.ofChange(target.from().record().to(), target.from().placement(), proposed, proposed.placement());
    }

    /** Runs the checks and starts the move. Returns once keys are moving, which they then do in the background. */
    public ReshardPlan reshard(ReshardRequest request) {
        return alone(() -> {
            Target target = Target.of(ring, request);
            ReshardPlan plan = coordinator.begin(target);
            awaitFence(target.record());
            return plan;
        });
    }

    /** Stops the background move on whichever instance does it. Calls still move the keys that they need. */
    public void pause() {
        steer(control -> control.pause(true));
        coordinator.wake();
    }

    /** Lets a paused move go on. */
    public void resume() {
        steer(control -> control.pause(false));
        coordinator.wake();
    }

    /** Caps the rest of this move, on whichever instance does it, at so many keys a second. 0 lifts the cap. */
    public void throttle(int keysPerSecond) {
        if (keysPerSecond < 0) {
            throw new InvalidSettingsException(
                    "keysPerSecond", "The value is " + keysPerSecond + ".", "Use 0 or more.");
        }
        steer(control -> control.throttle(keysPerSecond));
    }

    /**
     * Moves the keys back to the layout that the current move started from, which gets the next revision.
     *
     * @return the settings that match it, as YAML
     */
    public String reverse() {
        return refusable(() -> reverse(moving()));
    }

    private String reverse(Topology topology) {
        if (topology.record().isAutomatic()) {
            throw new ReshardRefusedException("This move ejects a node or brings one back, and cannot be reversed.");
        }
        if (!topology.record().lost().isEmpty()) {
            throw new ReshardRefusedException("This move cannot be reversed, because it removes the lost nodes "
                    + topology.record().lost() + ".");
        }
        RingRecord reversed = topology.record().reversed();
        checkReversal(topology, reversed);
        long moved = ring.loop().await(() -> Progress.keysMoved(topology));
        if (!coordinator.advance(topology, reversed)) {
            throw new ReshardRefusedException(
                    "The ring changed meanwhile, so nothing was reversed. Look at its state, and ask again.");
        }
        new Control(ring, ring.topology()).expect(moved);
        coordinator.wake();
        awaitFence(reversed);
        return Yaml.of(reversed);
    }

    /** A reversal cannot be cancelled, so one that could never finish must not start. */
    private void checkReversal(Topology topology, RingRecord reversed) {
        Findings findings = new Findings();
        try {
            List<Server> servers = topology.nodes().stream()
                    .map(node -> new Server(node.config(), node.line(), ring.loop()))
                    .toList();
            Payloads.check(servers, reversed.from(), reversed.to(), findings);
        } catch (NodeUnavailableException e) {
            findings.block("Node \"" + e.node() + "\" does not answer: " + e.reason()
                    + ". Bring it back first, empty if need be.");
        }
        List<String> obstacles = Findings.obstacles(findings.all(), false);
        if (!obstacles.isEmpty()) {
            throw new ReshardRefusedException("This move cannot be reversed. " + String.join(" ", obstacles));
        }
    }

    /** Null when no change is under way or asked for. It waits at most the timeout. */
    public @Nullable ReshardStatus status() {
        return Futures.join(statusWithin(ring.settings().statusWait(), null));
    }

    /** As {@link #status}, without blocking. It never fails, and falls back on an earlier status if the nodes are slow. */
    public CompletableFuture<@Nullable ReshardStatus> statusWithin(Duration wait, @Nullable ReshardStatus earlier) {
        Topology topology = ring.topology();
        return topology.isStable()
                ? completedFuture(coordinator.pending())
                : new Control(ring, topology).status(wait, earlier);
    }

    private void steer(Consumer<Control> change) {
        refusable(() -> {
            change.accept(new Control(ring, moving()));
            return true;
        });
    }

    /** A node's own error, such as a missing permission, leaves the ring as it was. */
    private static <T> T refusable(Supplier<T> work) {
        try {
            return work.get();
        } catch (ErrorReply e) {
            throw new ReshardRefusedException("A node refuses the request: " + e.getMessage());
        }
    }

    private Topology moving() {
        Topology topology = coordinator.latest();
        if (topology.isStable()) {
            throw new ReshardRefusedException("No keys are moving. To go back to an earlier layout, reshard to it.");
        }
        return topology;
    }

    /** A preflight reads every key, so requests must not pile up. */
    private ReshardPlan alone(Supplier<ReshardPlan> work) {
        if (!preflight.tryLock()) {
            throw new ReshardRefusedException(
                    "Another plan or reshard request is being checked. Ask again when it has been answered.");
        }
        try {
            coordinator.latest();
            return refusable(work);
        } finally {
            preflight.unlock();
        }
    }

    private void awaitFence(RingRecord prepared) {
        long giveUp = System.nanoTime() + FENCE_WAIT.toNanos();
        while (prepared.phase() == Phase.PREPARE
                && ring.topology().record().epoch() <= prepared.epoch()
                && System.nanoTime() < giveUp) {
            ring.loop().sleep(Duration.ofMillis(5));
        }
        if (ring.topology().record().revision() < prepared.revision()) {
            throw new ReshardRefusedException("The reshard was cancelled before any key moved. "
                    + new Control(ring, ring.topology()).cancellation());
        }
    }
}
