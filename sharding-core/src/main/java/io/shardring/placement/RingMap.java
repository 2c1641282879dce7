package io.shardring.placement;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who owns what, to be drawn: the owner at the middle of each of {@value #STEPS} equal steps from position 0 to 1.
 *
 * @param owners for each step, an index into the names in {@code nodes}
 * @param before the same for the layout that keys move from, or null
 * @param comparable whether a key has the same position in both, so that a step that differs is keys that move
 */
public record RingMap(
        List<String> nodes, List<Integer> owners, @Nullable List<Integer> before, boolean comparable) {
    public static final int STEPS = 2048;

    /** The placement is the layout's. It is passed in because it is costly to build. */
    public static RingMap of(Layout layout, Placement placement) {
        return new RingMap(layout.names(), owners(layout, placement, layout.names()), null, true);
    }

    public static RingMap ofChange(Layout from, Placement before, Layout to, Placement after) {
        List<String> nodes = Stream.concat(to.names().stream(), from.names().stream())
                .distinct()
                .toList();
        return new RingMap(nodes, owners(to, after, nodes), owners(from, before, nodes), layOutAlike(before, after));
    }

    private static List<Integer> owners(Layout layout, Placement placement, List<String> nodes) {
        List<Integer> indexes = layout.names().stream().map(nodes::indexOf).toList();
        return IntStream.range(0, STEPS)
                .mapToObj(step -> indexes.get(placement.ownerAt((step + 0.5) / STEPS)))
                .toList();
    }

    /** Trying some keys covers the hash, the size of a table and the width of ranges at once. */
    private static boolean layOutAlike(Placement before, Placement after) {
        return before.tagsLike(after)
                && after.madeUpKeys(64).allMatch(key -> before.position(key) == after.position(key));
    }
}
