package io.shardring.reshard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.shardring.error.NodeUnavailableException;
import io.shardring.error.ReshardRefusedException;
import io.shardring.error.ShardringException;
import io.shardring.move.Progress;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Joiner;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Phase;
import io.shardring.ring.RecordStore;
import io.shardring.ring.Replicas;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import io.shardring.ring.Yaml;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries a ring from phase to phase, on a thread of its own. Not public API.
 *
 * <p>It keeps no state: it reads the record and goes on from there, so any instance can finish what another began. Each
 * change of phase is a compare-and-set on the anchor. Its lock only saves duplicate work.
 */
public final class Coordinator implements Ring.Listener {
    static final String LOCK = "coordinator";
    static final Duration LOCK_TIME = Duration.ofMillis(1500);
    static final Duration LOOK_AGAIN = Duration.ofMillis(250);

    private static final System.Logger LOG = System.getLogger(Coordinator.class.getName());

    private final Ring ring;
    private final Loop loop;
    private final Joiner joiner;
    private final Rollout rollout;
    private final @Nullable Ejection ejection;
    private final Alarm alarm = new Alarm();
    private final Thread thread = new DefaultThreadFactory("shardring-coordinator", true).newThread(this::run);
    private String lastProblem = "";

    public Coordinator(Ring ring) {
        this.ring = ring;
        loop = ring.loop();
        joiner = new Joiner(ring);
        rollout = new Rollout(ring, this);
        Duration ejectAfter = ring.settings().ejectAfter();
        ejection = ejectAfter == null ? null : new Ejection(ring, this, ejectAfter);
        ring.listen(this);
    }

    /** Joins the ring if its nodes answer, and goes on in the background. Throws if the settings would hide keys. */
    public void start() {
        joiner.attempt();
        thread.start();
    }

    /** Stops this instance's share of the work. Another instance, or the next start, takes it up. */
    public void stop() {
        thread.interrupt();
    }

    void wake() {
        alarm.ring();
    }

    @Override
    public void connected(Node node) {
        if (!ring.isJoined()) {
            wake();
        }
    }

    @Nullable
    ReshardStatus pending() {
        return rollout.pending();
    }

    private void run() {
        while (!thread.isInterrupted()) {
            try {
                alarm.await(LOOK_AGAIN);
                step();
            } catch (RuntimeException e) {
                if (!thread.isInterrupted()) {
                    LOG.log(System.Logger.Level.DEBUG, "The coordinator will try again", e);
                }
            }
        }
    }

    private void step() {
        if (joiner.isWaiting()) {
            joiner.attempt();
        }
        if (ring.problem() != null) {
            return;
        }
        if (ejection != null) {
            ejection.step();
        }
        if (ring.topology().isStable()) {
            rollout.step();
        }
        for (Topology topology = ring.topology(); !topology.isStable() && drive(topology); ) {
            topology = ring.topology();
        }
    }

    /** Returns whether the epoch has ended. */
    private boolean drive(Topology topology) {
        Control control = new Control(ring, topology);
        if (!control.lock(LOCK, LOCK_TIME)) {
            return false;
        }
        try {
            copy(topology.nodes(), topology.record());
            if (topology.record().phase() == Phase.PREPARE) {
                prepare(topology);
            } else if (topology.record().onlyDropsLostNodes() || new Move(ring, topology).run(alarm)) {
                finish(topology);
            }
        } catch (RuntimeException e) {
            if (topology.isCurrent() && !thread.isInterrupted()) {
                standBack(control, String.valueOf(e.getMessage()));
            }
        }
        return !topology.isCurrent();
    }

    /** Another instance may have the grants or the route that this one lacks, so it gets a turn. */
    private void standBack(Control control, String problem) {
        if (!problem.equals(lastProblem)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The reshard cannot go on, and keeps trying: " + problem + ". Fix the cause, or reverse it.");
        }
        lastProblem = problem;
        control.report(0, problem);
        control.lock(LOCK, Duration.ZERO);
        alarm.await(LOOK_AGAIN.multipliedBy(3));
    }

    private void prepare(Topology topology) {
        RingRecord record = topology.record();
        try {
            if (!record.has(RingRecord.Flag.OFFLINE)) {
                new Fence(ring, topology).raise();
            }
            new Provision(loop, topology).run();
        } catch (Fence.Failed | NodeUnavailableException e) {
            boolean mayCancel =
                    !record.has(RingRecord.Flag.REVERSAL) && !ring.keeper().anchorLostRecord(record.epoch());
            if (!mayCancel
                    || (e instanceof NodeUnavailableException down
                            && topology.node(down.node()).isUp())) {
                throw e;
            }
            cancel(topology, String.valueOf(e.getMessage()));
            return;
        }
        advance(topology, record.moving());
    }

    private void cancel(Topology topology, String reason) {
        new Control(ring, topology).cancelling(reason);
        if (advance(topology, topology.record().cancelled())) {
            LOG.log(System.Logger.Level.WARNING, "The reshard was cancelled before any key moved. " + reason);
            rollout.waitBecause("The last try was cancelled. " + reason);
        }
    }

    /** Nobody settles keys on a stable ring, so a claim that was left could let a stale copy in. */
    private void finish(Topology topology) {
        loop.awaitAll(
                topology.nodes(),
                node -> topology.send(node, Request.of("UNLINK", OwnKeys.CLAIMS))
                        .thenApply(Reply::orThrow));
        long moved = loop.await(() -> Progress.keysMoved(topology));
        RingRecord finished = topology.record().finished();
        if (advance(topology, finished)) {
            LOG.log(
                    System.Logger.Level.INFO,
                    "The move to revision " + finished.revision() + " is done, after " + moved
                            + " keys. The settings that match are:\n" + Yaml.of(finished));
        }
    }

    /** The topology after a look at the nodes, so that a request is not judged by a record that is a poll old. */
    Topology latest() {
        ShardringException problem = ring.problem();
        if (problem != null) {
            throw new ReshardRefusedException("The ring is not serving. " + problem.getMessage());
        }
        loop.awaitEach(
                ring.topology().nodes().stream().filter(Node::isUp).toList(),
                node -> ring.keeper().reconcile(node));
        return ring.topology();
    }

    /** Runs preflight, and writes the record that starts the move. */
    ReshardPlan begin(Target target) {
        ReshardPlan plan = new Preflight(ring, target, true).run();
        if (!plan.ready()) {
            throw new ReshardRefusedException("The reshard cannot start. "
                    + String.join(
                            " ",
                            Findings.obstacles(
                                    plan.findings(), target.overrides().force())));
        }
        // The counts and marks of earlier moves go now, so that the last move's stay readable until here.
        loop.awaitEach(target.sources(), node -> target.from().send(node, Request.of("UNLINK", OwnKeys.CONTROL)));
        if (!advance(target.from(), target.record())) {
            throw new ReshardRefusedException(
                    "The ring changed while the request was being checked. Look at its state, and ask again.");
        }
        wake();
        new Control(ring, ring.topology()).expect(plan.keysToMove());
        return plan;
    }

    /** Replaces the record on its anchor, and copies the new one to the nodes. Returns false if it has changed already. */
    boolean advance(Topology topology, RingRecord next) {
        Node anchor = topology.node(topology.record().anchor(next));
        RecordStore.Written written =
                loop.await(() -> ring.store().replace(anchor.line(), anchor.name(), topology.record(), next));
        if (!written.done()) {
            loop.awaitEach(List.of(anchor), ring.keeper()::reconcile);
            return false;
        }
        loop.awaitEach(
                List.of(anchor),
                node -> Replicas.await(node, written.replicas(), ring.settings().timeout()));
        loop.await(() -> {
            ring.adopt(next);
            return completedFuture(true);
        });
        // Nodes that leave get it too, where it points late instances to the ring.
        copy(
                topology.nodes().stream()
                        .filter(node -> !next.lost().contains(node.name()))
                        .toList(),
                next);
        return true;
    }

    /** A node that is missed here is raised by whichever instance next polls it, and the fence checks for itself. */
    private void copy(List<Node> nodes, RingRecord record) {
        loop.awaitEach(
                nodes,
                node -> ring.store()
                        .raise(node.line(), node.name(), record)
                        .thenCompose(written -> Replicas.await(
                                node, written.replicas(), ring.settings().timeout())));
    }
}
