package io.shardring.settings;

import io.shardring.placement.Layout;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.placement.Spans;
import java.util.Comparator;
import java.util.List;

/** Checks that ranges or slots have no gap and no overlap. */
final class Coverage {
    private record Held(String node, Spans.Span span) {}

    private Coverage() {}

    static void check(Layout layout) {
        List<Held> spans = layout.members().stream()
                .flatMap(member -> member.spans().list().stream().map(span -> new Held(member.name(), span)))
                .sorted(Comparator.comparingLong(held -> held.span.first()))
                .toList();
        boolean slots = layout.scheme().type() == PlacementType.SLOTS;
        String what = slots ? "slot" : "id";
        if (spans.isEmpty()) {
            throw new InvalidSettingsException(
                    "nodes", "No node has any " + what + ".", "Give each " + what + " to exactly one node.");
        }
        for (int i = 1; i < spans.size(); i++) {
            Held before = spans.get(i - 1);
            Held held = spans.get(i);
            if (held.span.first() <= before.span.last()) {
                throw new InvalidSettingsException(
                        "nodes",
                        "Nodes \"%s\" and \"%s\" overlap: both have the %ss %s."
                                .formatted(
                                        before.node,
                                        held.node,
                                        what,
                                        new Spans.Span(
                                                held.span.first(), Math.min(held.span.last(), before.span.last()))),
                        "Give each " + what + " to exactly one node. Both ends belong to a span.");
            }
            requireNoGap(before.span.last() + 1, held.span.first() - 1, what);
        }
        if (slots) {
            checkEnds(layout.scheme(), spans.get(0), spans.get(spans.size() - 1));
        }
    }

    private static void checkEnds(Scheme scheme, Held first, Held last) {
        if (last.span.last() >= scheme.slots()) {
            throw new InvalidSettingsException(
                    "nodes",
                    "Node \"%s\" has the slots %s, but the hash %s has only 0-%s."
                            .formatted(last.node, last.span, scheme.hash(), scheme.slots() - 1),
                    "Correct them. Set placement.hash to codis for 1,024 slots, or to cluster for 16,384.");
        }
        requireNoGap(0, first.span.first() - 1, "slot");
        requireNoGap(last.span.last() + 1, scheme.slots() - 1L, "slot");
    }

    private static void requireNoGap(long first, long last, String what) {
        if (first <= last) {
            throw new InvalidSettingsException(
                    "nodes",
                    "There is a gap: no node has the " + what + "s " + new Spans.Span(first, last) + ".",
                    "Give each " + what + " to exactly one node.");
        }
    }
}
