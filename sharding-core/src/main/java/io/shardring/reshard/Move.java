package io.shardring.reshard;

import static java.util.Objects.requireNonNull;

import io.shardring.move.Mover;
import io.shardring.move.Progress;
import io.shardring.node.Node;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Keeps the mover going through one epoch of {@code MOVING}, and reports its progress. */
final class Move {
    private static final System.Logger LOG = System.getLogger(Move.class.getName());
    private static final long LOG_EVERY = TimeUnit.SECONDS.toNanos(5);
    private static final long RATE_WINDOW = TimeUnit.MILLISECONDS.toNanos(900);

    private final Ring ring;
    private final Topology topology;
    private final Control control;
    private long measuredAt = System.nanoTime();
    private long loggedAt = measuredAt - LOG_EVERY;
    private long movedThen;

    Move(Ring ring, Topology topology) {
        this.ring = ring;
        this.topology = topology;
        control = new Control(ring, topology);
    }

    /** Returns true once a whole pass has found nothing to move; false if the work is paused, or has passed to another. */
    boolean run(Alarm alarm) {
        movedThen = ring.loop().await(() -> Progress.keysMoved(topology));
        while (isOurs()) {
            int limit = control.limit();
            Mover mover = new Mover(topology, ring.loop(), ring.settings().timeout(), limit);
            CompletableFuture<Boolean> pass = ring.loop().submit(mover::pass);
            pass.whenComplete((ignored, failure) -> alarm.ring());
            try {
                while (!pass.isDone() && isOurs() && control.limit() == limit) {
                    alarm.await(Coordinator.LOOK_AGAIN);
                    report();
                }
            } finally {
                mover.stop();
            }
            if (ring.loop().await(() -> pass)) {
                return true;
            }
        }
        return false;
    }

    private boolean isOurs() {
        // An ejected node that fails again on its way back must not keep the coordinator from ejecting it.
        boolean stuck =
                topology.record().isAutomatic() && !topology.nodes().stream().allMatch(Node::isUp);
        return !stuck
                && topology.isCurrent()
                && control.lock(Coordinator.LOCK, Coordinator.LOCK_TIME)
                && !control.isPaused();
    }

    private void report() {
        long now = System.nanoTime();
        if (now - measuredAt < RATE_WINDOW) {
            return;
        }
        long moved = ring.loop().await(() -> Progress.keysMoved(topology));
        control.report(Math.max(0, (long) ((moved - movedThen) * 1e9 / (now - measuredAt))), "");
        measuredAt = now;
        movedThen = moved;
        if (now - loggedAt >= LOG_EVERY) {
            loggedAt = now;
            ReshardStatus status = requireNonNull(
                    ring.loop().await(() -> control.status(ring.settings().statusWait(), null)));
            LOG.log(
                    System.Logger.Level.INFO,
                    "Moving to revision %s: %s keys moved, about %s left, %s a second%s."
                            .formatted(
                                    status.revision(),
                                    status.keysMoved(),
                                    status.keysLeft(),
                                    status.keysPerSecond(),
                                    status.secondsLeft() == null
                                            ? ""
                                            : ", about " + status.secondsLeft() + " s to go"));
        }
    }
}
