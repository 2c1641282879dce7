package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.fit.Fit;
import io.shardring.fit.Sample;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.ErrorReply;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Samples the keys that a new ring's nodes already hold, and throws if its layout would not find them. It blocks. */
record ExistingKeysCheck(Ring ring, Topology topology) {
    private static final int SAMPLE = 2000;

    void run() {
        List<List<Bytes>> samples = ring.loop().awaitAll(topology.nodes(), ExistingKeysCheck::sample);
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
}
