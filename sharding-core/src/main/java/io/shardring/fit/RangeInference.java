package io.shardring.fit;

import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import io.shardring.placement.Spans;
import io.shardring.resp.Bytes;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives each node that holds numeric ids one range of them. */
final class RangeInference implements Inference {
    private static final Scheme RANGE = PlacementSettings.of("range").check(null, List.of());
    private static final Placement IDS = new Seating(RANGE, List.of(new Seat("all", 1, null, null, "0-", null)))
            .after(null)
            .placement();

    private final List<NodeConfig> nodes;
    private final long[] lowest;
    private final long[] highest;

    /** A node's sampled ids, in order. */
    private record Held(int node, long[] ids) {
        long median() {
            return ids[ids.length / 2];
        }
    }

    RangeInference(List<NodeConfig> nodes) {
        this.nodes = nodes;
        lowest = new long[nodes.size()];
        highest = new long[nodes.size()];
        Arrays.fill(lowest, Long.MAX_VALUE);
        Arrays.fill(highest, -1);
    }

    /** Or -1 if it has none. */
    private static long id(Bytes key) {
        return IDS.refusal(key) == null ? Long.parseLong(IDS.tag(key).text()) : -1;
    }

    @Override
    public void add(int node, Bytes key) {
        long id = id(key);
        if (id >= 0) {
            lowest[node] = Math.min(lowest[node], id);
            highest[node] = Math.max(highest[node], id);
        }
    }

    @Override
    public Optional<Candidate> infer(List<Sample.Found> sample) {
        List<Held> inOrder = held(sample);
        if (inOrder.size() < 2) {
            return Optional.empty();
        }
        List<Seat> seats = new ArrayList<>();
        long first = 0;
        for (int i = 0; i < inOrder.size(); i++) {
            long last = i + 1 < inOrder.size() ? start(inOrder.get(i), inOrder.get(i + 1)) - 1 : Spans.OPEN;
            String range = new Spans.Span(first, last).toString();
            if (last < first) {
                return Optional.empty();
            }
            seats.add(new Seat(nodes.get(inOrder.get(i).node).name(), 1, null, null, range, null));
            first = last + 1;
        }
        return Optional.of(
                new Candidate(
                        RANGE,
                        seats,
                        inOrder.stream().map(Held::node).toList(),
                        Evidence.orders(seats.size()) + (seats.size() - 1) * Math.log(sample.size()),
                        "The ranges are inferred from the keys, so their ends are a guess. Check them against the old application's."));
    }

    private List<Held> held(List<Sample.Found> sample) {
        Map<Integer, List<Long>> sampled = sample.stream()
                .collect(Collectors.groupingBy(
                        Sample.Found::node, Collectors.mapping(found -> id(found.key()), Collectors.toList())));
        List<Held> held = new ArrayList<>();
        for (int node = 0; node < nodes.size(); node++) {
            // The ends count too, or a node with few keys might be missed.
            if (highest[node] >= 0) {
                held.add(new Held(
                        node,
                        Stream.concat(
                                        sampled.getOrDefault(node, List.of()).stream(),
                                        Stream.of(lowest[node], highest[node]))
                                .mapToLong(Long::longValue)
                                .filter(id -> id >= 0)
                                .sorted()
                                .toArray()));
            }
        }
        held.sort(Comparator.comparingLong(Held::median));
        return held;
    }

    /** Where the upper node's range starts: at that one of its ids which leaves the fewest on the wrong side. */
    private static long start(Held lower, Held upper) {
        long best = upper.ids[0];
        int fewest = Integer.MAX_VALUE;
        int below = 0;
        for (int i = 0; i < upper.ids.length; i++) {
            while (below < lower.ids.length && lower.ids[below] < upper.ids[i]) {
                below++;
            }
            int wrong = i + lower.ids.length - below;
            if (wrong < fewest) {
                fewest = wrong;
                best = upper.ids[i];
            }
        }
        return best;
    }
}
