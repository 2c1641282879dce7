package io.shardring.ring;

import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.ErrorReply;
import io.shardring.settings.ExistingKeys;
import io.shardring.settings.InvalidSettingsException;
import java.time.Duration;
import java.util.Optional;

/**
 * Records a new ring. It offers a proposal to the nodes in name order, so that of two racing instances one wins, and puts
 * it in force once all hold it. A proposal expires, so one that was abandoned blocks nobody. It blocks.
 */
final class FirstStart {
    /** With the pause between them, these take longer than a proposal lasts. */
    static final int MAX_TRIES = 70;

    private static final System.Logger LOG = System.getLogger(FirstStart.class.getName());

    private static final Duration RETRY = Duration.ofMillis(100);

    private final Ring ring;
    private final Loop loop;
    private final Topology topology;

    FirstStart(Ring ring) {
        this.ring = ring;
        loop = ring.loop();
        topology = ring.topology();
    }

    /** Returns a layout to serve by if it cannot be recorded. Otherwise look at the nodes again afterwards. */
    Optional<RingRecord> run() {
        // An instance that is still connected will repair the record that the nodes have lost.
        boolean inUse = loop
                .awaitAll(
                        topology.nodes(),
                        node -> Client.highestEpoch(node.line(), ring.settings().database()))
                .stream()
                .anyMatch(epoch -> epoch > 0);
        if (!inUse && ring.settings().existingKeys() == ExistingKeys.VERIFY) {
            new ExistingKeysCheck(ring, topology).run();
        }
        try {
            if (inUse || !propose()) {
                loop.sleep(RETRY);
            }
            return Optional.empty();
        } catch (ErrorReply e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The layout cannot be recorded on the nodes (" + e.getMessage() + "). This instance"
                            + " serves by its settings, and follows a record as soon as an instance with +eval and write access makes one.");
            return Optional.of(topology.record());
        }
    }

    /** Returns false if another ring's proposal is in the way. */
    private boolean propose() {
        RingRecord proposal = topology.record();
        for (Node node : topology.nodes()) {
            RingRecord offered = proposal;
            RecordStore.Stored held = loop.await(() -> ring.store()
                            .raise(node.line(), node.name(), offered)
                            .thenCompose(ignored -> ring.store().read(node.line())))
                    .orElse(null);
            if (held == null
                    || held.record().epoch() > 0
                    || !held.record().from().equals(proposal.from())) {
                return false;
            }
            if (!held.node().equals(node.name())) {
                throw new InvalidSettingsException(
                        "nodes",
                        "Nodes \"" + held.node() + "\" and \"" + node.name() + "\" are one server.",
                        "Give each node its own server, or remove one of them.");
            }
            if (node != topology.anchor() && !held.record().equals(proposal)) {
                return false;
            }
            // Whoever reached the first node first has made the proposal that all finish.
            proposal = held.record();
        }
        RingRecord agreed = proposal;
        Node anchor = topology.anchor();
        if (loop.await(() -> ring.store().replace(anchor.line(), anchor.name(), agreed, agreed.inForce()))
                .done()) {
            loop.awaitEach(topology.nodes(), node -> ring.store().raise(node.line(), node.name(), agreed.inForce()));
            if (agreed.revision() > 1) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "None of the nodes held a ring, so a new one starts at revision " + agreed.revision()
                                + ". No keys will come from earlier nodes: to move them, keep one of those in the list for one revision.");
            }
        }
        return true;
    }
}
