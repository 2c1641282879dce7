package io.shardring.spring.cli;

import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.resp.Bytes;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Counts where one placement puts keys before and after a change of nodes. It keeps no key. */
final class Trial {
    private final Side before;
    private final Side after;

    /** For each node after the change, its index before, or -1. */
    private final int[] formerly;

    /** Whether the change leaves a node's weight as it is, by its index before. */
    private final boolean[] unchanged;

    private long moved;
    private long movedBetweenUnchanged;
    private long refused;

    private record Side(Layout layout, Placement placement, long[] keys) {
        Side(Layout layout) {
            this(layout, layout.placement(), new long[layout.members().size()]);
        }

        int add(Bytes key) {
            int owner = placement.owner(key);
            keys[owner]++;
            return owner;
        }

        double skew() {
            double weights =
                    layout.members().stream().mapToDouble(Layout.Member::weight).sum();
            double keysPerWeight = Arrays.stream(keys).sum() / weights;
            return IntStream.range(0, keys.length)
                    .mapToDouble(node -> keys[node]
                            / (keysPerWeight * layout.members().get(node).weight()))
                    .max()
                    .orElseThrow();
        }
    }

    Trial(Layout from, Layout to) {
        before = new Side(from);
        after = new Side(to);
        formerly = to.names().stream().mapToInt(from.names()::indexOf).toArray();
        unchanged = new boolean[from.members().size()];
        for (int node = 0; node < formerly.length; node++) {
            if (formerly[node] >= 0) {
                unchanged[formerly[node]] = from.members().get(formerly[node]).weight()
                        == to.members().get(node).weight();
            }
        }
    }

    void add(Bytes key) {
        if (before.placement.refusal(key) != null) {
            refused++;
            return;
        }
        int source = before.add(key);
        int destination = formerly[after.add(key)];
        if (source != destination) {
            moved++;
            if (destination >= 0 && unchanged[source] && unchanged[destination]) {
                movedBetweenUnchanged++;
            }
        }
    }

    /** How many keys had no node. The other figures leave them out. */
    long refused() {
        return refused;
    }

    /** The fullest node's keys, as a multiple of its fair share. */
    double skewBefore() {
        return before.skew();
    }

    double skewAfter() {
        return after.skew();
    }

    double moved() {
        return shareOf(moved);
    }

    /** The part of the keys that passes between two nodes which the change does not touch. */
    double movedNeedlessly() {
        return shareOf(movedBetweenUnchanged);
    }

    private double shareOf(long keys) {
        return keys / (double) Arrays.stream(before.keys).sum();
    }
}
