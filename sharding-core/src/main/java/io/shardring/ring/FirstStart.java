package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.fit.Fit;
import io.shardring.fit.Sample;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.ErrorReply;
import io.shardring.settings.ExistingKeys;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Records a new ring. It offers a proposal to the nodes in name order, so that of two racing instances one wins, and puts
 * it in force once all hold it. A proposal expires, so one that was abandoned blocks nobody. It blocks.
 */
final class FirstStart {
    /** With the pause between them, these take longer than a proposal lasts. */
    static final int MAX_TRIES = 70;

    private static final System.Logger LOG = System.getLogger(FirstStart.class.getName());
    private static final int SAMPLE = 2000;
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
            checkKeys();
        }
        try {
            if (inUse || !propose()) {
                loop.await(() -> loop.after(RETRY));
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

    private void checkKeys() {
        List<List<Bytes>> samples = loop.awaitAll(topology.nodes(), FirstStart::sample);
        for (int i = 0; i < samples.size(); i++) {
            Node node = topology.nodes().get(i);
            List<Bytes> misplaced = samples.get(i).stream()
                    .filter(key -> topology.owner(key) != node || topology.refusal(key) != null)
                    .toList();
            if (!misplaced.isEmpty() && misplaced.stream().allMatch(key -> topology.refusal(key) != null)) {
                throw new InvalidSettingsException(
                        "nodes",
                        node + " already holds keys, and this layout has no node for " + misplaced.size() + " of the "
                                + samples.get(i).size()
                                + " that were sampled, so commands on them would be refused. For example, "
                                + new Places(topology.record(), ring.settings()).explain(misplaced.get(0)) + ".",
                        "Use a layout that has a place for them, or remove them. If they do not matter, set existing-keys to ignore.\n\n"
                                + suggestion(samples));
            } else if (!misplaced.isEmpty()) {
                throw new InvalidSettingsException(
                        "nodes",
                        node + " already holds keys, and this layout would look for " + misplaced.size() + " of the "
                                + samples.get(i).size()
                                + " that were sampled on other nodes, so they would seem to vanish.",
                        "Start once with the layout that wrote them; for one Redis, that is the only entry in nodes. Then list the"
                                + " nodes that you want and raise revision, and the keys move while you serve. If they do not matter, set existing-keys to ignore.\n\n"
                                + suggestion(samples));
            }
        }
    }

    /** The samples are in the order of the topology's nodes. */
    private String suggestion(List<List<Bytes>> samples) {
        List<NodeConfig> listed = ring.settings().nodes();
        Sample sample = new Sample(listed);
        for (int i = 0; i < samples.size(); i++) {
            int place = listed.indexOf(topology.nodes().get(i).config());
            samples.get(i).forEach(key -> sample.add(place, key));
        }
        return Fit.find(sample, topology.record().to()).stream()
                .findFirst()
                .map(fit -> Suggestion.of(fit, ring.settings().revision()))
                .map(best ->
                        best.describe() + " The verify command checks every key. The settings are:\n\n" + best.yaml())
                .orElse(
                        "No known placement fits the sample, or it is too small to tell. The verify command looks at every key.");
    }

    /** Nothing, if this user may not scan. */
    private static CompletableFuture<List<Bytes>> sample(Node node) {
        List<Bytes> keys = new ArrayList<>();
        return Scan.walk(node.line(), "*", SAMPLE, page -> {
                    keys.addAll(page);
                    return completedFuture(keys.size() < SAMPLE);
                })
                .handle((ignored, failure) -> {
                    if (failure != null && !(Futures.cause(failure) instanceof ErrorReply)) {
                        throw new CompletionException(Futures.cause(failure));
                    }
                    return keys;
                });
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
