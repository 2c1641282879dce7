package io.shardring.fit;

import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.resp.Bytes;
import io.shardring.settings.NodeConfig;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * What is kept of the keys that a scan finds: an even sample, and what all of them say about ranges and slots. Its memory
 * does not grow with the keys. For one thread at a time.
 */
public final class Sample {
    private static final int MAX_KEYS = 10_000;
    private static final int MAX_KEY_BYTES = 2048;

    private final List<NodeConfig> nodes;
    private final List<Found> keys = new ArrayList<>();
    private final BitSet holders = new BitSet();
    private final List<Inference> inferences = new ArrayList<>();
    private final List<SlotInference> slots;
    private final SplittableRandom random = new SplittableRandom(1);
    private long offered;

    /** A key, and the index of the node that holds it. */
    record Found(Bytes key, int node) {}

    /** The nodes are in the order of the settings. */
    public Sample(List<NodeConfig> nodes) {
        this.nodes = List.copyOf(nodes);
        inferences.add(new RangeInference(nodes));
        slots = PlacementType.SLOTS.hashes().stream()
                .map(hash -> new SlotInference(nodes, hash))
                .toList();
        inferences.addAll(slots);
    }

    /** Notes that the node at this index holds the key. */
    public void add(int node, Bytes key) {
        holders.set(node);
        inferences.forEach(inference -> inference.add(node, key));
        if (key.length() > MAX_KEY_BYTES) {
            return;
        }
        long place = random.nextLong(++offered);
        if (keys.size() < MAX_KEYS) {
            keys.add(new Found(key.detached(), node));
        } else if (place < MAX_KEYS) {
            keys.set((int) place, new Found(key.detached(), node));
        }
    }

    /** Notes that a node could not be read, so that it does not pass for empty. */
    public void unread(int node) {
        holders.set(node);
    }

    List<NodeConfig> nodes() {
        return nodes;
    }

    List<Found> keys() {
        return keys;
    }

    List<Integer> all() {
        return IntStream.range(0, nodes.size()).boxed().toList();
    }

    /** The nodes that are not known to be empty. */
    List<Integer> holders() {
        return holders.stream().boxed().toList();
    }

    /** What all keys say about the slots of this scheme, if it has slots. */
    Optional<SlotInference> slots(Scheme scheme) {
        return slots.stream().filter(inference -> inference.isFor(scheme)).findFirst();
    }

    List<Inference> inferences() {
        return inferences;
    }
}
