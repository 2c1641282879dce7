package io.shardring.settings;

import io.shardring.placement.Layout;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.placement.SlotDealer;
import io.shardring.placement.Spans;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks the nodes against a scheme, and makes their layout. */
public record Seating(Scheme scheme, List<Seat> seats) {
    private static final int MAX_POINTS = 10_000_000;

    /** twemproxy leaves memcached's port out of what it hashes. */
    private static final String MEMCACHED_PORT = ":11211";

    public static Seating of(Scheme scheme, List<NodeConfig> nodes) {
        return new Seating(scheme, nodes.stream().map(NodeConfig::seat).toList());
    }

    /**
     * The layout. Slots that the settings leave open are dealt, starting from where the previous layout has them.
     *
     * @throws InvalidSettingsException if the nodes do not fit the scheme
     */
    public Layout after(@Nullable Layout previous) {
        Layout layout = new Layout(
                scheme, IntStream.range(0, seats.size()).mapToObj(this::member).toList());
        checkWeights();
        if (scheme.type() == PlacementType.TWEMPROXY && layout.repeatsALabel()) {
            throw new InvalidSettingsException("nodes", "Two nodes have one label.", "Give each its own.");
        }
        if (scheme.type() == PlacementType.SLOTS && seats.stream().allMatch(seat -> seat.slots() == null)) {
            return SlotDealer.deal(layout, previous);
        }
        if (scheme.type().hasSpans()) {
            Coverage.check(layout);
        }
        return layout;
    }

    private Layout.Member member(int index) {
        Seat seat = seats.get(index);
        PlacementType type = scheme.type();
        only(type.isLabelled(), seat, "label", seat.label());
        only(type == PlacementType.RANGE, seat, "range", seat.range());
        only(type == PlacementType.SLOTS, seat, "slots", seat.slots());
        if (type == PlacementType.MODULO || type == PlacementType.RANGE) {
            only(seat.weight() == 1, seat, "weight", seat.weight());
        }
        return new Layout.Member(
                seat.name(), seat.weight(), type.isOrdered() ? index : 0, label(scheme, seat, index), spans(seat));
    }

    /** The label that the settings must state for this member, or null if its name, weight and place imply it. */
    public static @Nullable String statedLabel(Scheme scheme, Layout.Member member) {
        Seat unlabelled = new Seat(member.name(), member.weight(), null, null, null, null);
        return member.label().equals(label(scheme, unlabelled, member.index())) ? null : member.label();
    }

    /** What the other tool hashes for the node at this place in its list. Empty for other placements. */
    public static String label(Scheme scheme, Seat seat, int index) {
        String unnamed = seat.unnamed();
        if (!scheme.type().isLabelled()) {
            return "";
        } else if (seat.label() != null) {
            return seat.label();
        } else if (scheme.type() == PlacementType.TWEMPROXY) {
            return unnamed == null ? seat.name() : unnamed.replaceFirst(MEMCACHED_PORT + "$", "");
        }
        return unnamed != null
                ? "SHARD-" + index + "-NODE-"
                : seat.name() + "*" + (scheme.variant().equals(Scheme.JEDIS_2) ? seat.weight() : "");
    }

    private Spans spans(Seat seat) {
        boolean ranged = scheme.type() == PlacementType.RANGE;
        String text = ranged ? seat.range() : seat.slots();
        if (text == null && (ranged || seats.stream().anyMatch(other -> other.slots() != null))) {
            throw new InvalidSettingsException(
                    "nodes",
                    "Node \"" + seat.name() + "\" has no " + scheme.type().text() + ".",
                    ranged
                            ? "Give every node one, such as 1-250000, or 250001- for the last."
                            : "Give slots to every node, or to none. With none they are shared out by weight, and a reshard moves as few as it can.");
        }
        try {
            return text == null ? Spans.NONE : Spans.parse(text);
        } catch (IllegalArgumentException e) {
            throw new InvalidSettingsException(
                    "nodes",
                    "The " + scheme.type().text() + " of node \"" + seat.name() + "\" cannot be read.",
                    "Write whole numbers below 2^63 with no thousands separators, each span with its lower end first, as in "
                            + (ranged ? "1-250000 or 250001-." : "0-511,900."));
        }
    }

    private void only(boolean applies, Seat seat, String setting, @Nullable Object value) {
        if (!applies && value != null) {
            throw new InvalidSettingsException(
                    "nodes",
                    "Node \"" + seat.name() + "\" sets " + setting + ", which the placement type "
                            + scheme.type().text() + " does not use.",
                    "Remove it, or correct placement.type.");
        }
    }

    private void checkWeights() {
        long weight = seats.stream().mapToLong(Seat::weight).sum();
        if (weight == 0) {
            throw new InvalidSettingsException("nodes", "Every node has weight 0.", "Give some a weight of 1 or more.");
        }
        if (scheme.pointsPerWeight() > 0 && weight > MAX_POINTS / scheme.pointsPerWeight()) {
            boolean ring = scheme.type() == PlacementType.RING;
            throw new InvalidSettingsException(
                    ring ? "placement.virtual-nodes" : "nodes",
                    "A total weight of %s with %s virtual nodes each makes more than 10 million points."
                            .formatted(weight, scheme.pointsPerWeight()),
                    "Lower the nodes' weights" + (ring ? " or placement.virtual-nodes." : "."));
        }
    }
}
