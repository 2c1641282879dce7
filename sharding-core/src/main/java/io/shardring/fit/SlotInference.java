package io.shardring.fit;

import io.shardring.placement.KeyHash;
import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import io.shardring.placement.Spans;
import io.shardring.resp.Bytes;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives each slot to the node that holds most of its keys. */
final class SlotInference implements Inference {
    private static final int UNSEEN = -1;

    private final List<NodeConfig> nodes;
    private final Scheme scheme;
    private final Placement slots;

    /** With {@link #leads}, a majority vote that needs no count for each node. */
    private final int[] leaders;

    private final long[] leads;

    SlotInference(List<NodeConfig> nodes, KeyHash hash) {
        this.nodes = nodes;
        scheme = PlacementSettings.of("slots").withHash(hash.text()).check(null, List.of());
        slots = new Seating(scheme, List.of(Seat.of("all"))).after(null).placement();
        leaders = new int[scheme.slots()];
        leads = new long[scheme.slots()];
        Arrays.fill(leaders, UNSEEN);
    }

    private int slot(Bytes key) {
        return (int) (slots.position(key) * leaders.length);
    }

    @Override
    public void add(int node, Bytes key) {
        int slot = slot(key);
        if (leads[slot] == 0) {
            leaders[slot] = node;
        }
        leads[slot] += leaders[slot] == node ? 1 : -1;
    }

    @Override
    public Optional<Candidate> infer(List<Sample.Found> sample) {
        if (!predicts(sample)) {
            return Optional.empty();
        }
        int[] owners = new int[leaders.length];
        int owner = Arrays.stream(leaders)
                .filter(node -> node != UNSEEN)
                .findFirst()
                .orElseThrow();
        for (int slot = 0; slot < leaders.length; slot++) {
            owner = leaders[slot] == UNSEEN ? owner : leaders[slot];
            owners[slot] = owner;
        }
        List<Spans> spans = Spans.byOwner(owners, nodes.size());
        List<Integer> all = IntStream.range(0, nodes.size()).boxed().toList();
        List<Seat> seats = all.stream()
                .map(node -> new Seat(
                        nodes.get(node).name(),
                        1,
                        null,
                        null,
                        null,
                        spans.get(node).toString()))
                .toList();
        return Optional.of(new Candidate(scheme, seats, all, 0, "The slots are inferred from the keys."));
    }

    boolean isFor(Scheme other) {
        return scheme.equals(other);
    }

    /** Whether each slot in which a key was seen is with the node that holds its keys. Nodes are by member. */
    boolean agreesWith(Placement placement, int[] nodes) {
        return IntStream.range(0, leaders.length)
                .allMatch(slot -> leaders[slot] == UNSEEN
                        || leaders[slot] == nodes[placement.ownerAt((slot + 0.5) / leaders.length)]);
    }

    /** What no key can tell of any table, or empty. */
    String doubt() {
        long unseen = Arrays.stream(leaders).filter(node -> node == UNSEEN).count();
        return unseen == 0
                ? ""
                : String.format(
                        Locale.ROOT,
                        "No key was seen in %,d of the %,d slots, so their nodes, and the ends of the spans, are a guess."
                                + " Import the real table if you have it.",
                        unseen,
                        leaders.length);
    }

    /**
     * Some table fits any few keys. So a key's node must follow from another key's: one in the same slot, or the next
     * one in slot order. Keys with one tag are together under many placements, and count once.
     */
    private boolean predicts(List<Sample.Found> sample) {
        Set<Bytes> tags = new HashSet<>();
        // Within a slot, the order must not depend on the nodes, as the order of a scan does.
        List<Sample.Found> inOrder = sample.stream()
                .filter(found -> tags.add(slots.tag(found.key())))
                .sorted(Comparator.<Sample.Found>comparingInt(found -> slot(found.key()))
                        .thenComparingInt(found -> found.key().hashCode() * 0x9E3779B9))
                .toList();
        Evidence neighbours = new Evidence();
        Evidence sameSlot = new Evidence();
        for (int i = 1; i < inOrder.size(); i++) {
            Sample.Found before = inOrder.get(i - 1);
            Sample.Found found = inOrder.get(i);
            neighbours.add(before.node(), found.node());
            if (slot(before.key()) == slot(found.key())) {
                sameSlot.add(before.node(), found.node());
            }
        }
        return neighbours.isConvincing(0) || sameSlot.isConvincing(0);
    }
}
