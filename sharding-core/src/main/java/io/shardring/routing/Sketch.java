package io.shardring.routing;

import io.shardring.resp.Bytes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Misra and Gries's summary of frequent items, with counts that fade each second. A count is never too high, so evenly
 * spread keys show nothing, and a key with over a 64th of the weight is never missed.
 */
final class Sketch {
    static final int CAPACITY = 64;

    private static final int MAX_KEY_BYTES = 200;
    private static final int SHOWN = 5;
    private static final double KEPT_EACH_SECOND = 0.9;
    private static final double MIN_SAMPLES = 5;
    private static final double MIN_SHARE = 0.02;

    private final Map<Name, Count> counts = new HashMap<>();
    private double total;

    record Entry(Bytes key, double perSecond, double share) {}

    /** The hash tells long keys apart that start alike. */
    private record Name(Bytes start, int hash) {}

    private static final class Count {
        double weight;
        double samples;
    }

    void add(Bytes key, int weight) {
        total += weight;
        Name name = new Name(key.slice(0, Math.min(key.length(), MAX_KEY_BYTES)), key.hashCode());
        Count count = counts.get(name);
        if (count == null) {
            count = new Count();
            counts.put(new Name(name.start.detached(), name.hash), count);
        }
        count.weight += weight;
        count.samples++;
        if (counts.size() > CAPACITY) {
            // At least a sample's weight, so that one pass makes room for many.
            counts.values().removeIf(each -> {
                each.weight -= weight;
                return each.weight <= 0;
            });
        }
    }

    int size() {
        return counts.size();
    }

    List<Entry> hottest() {
        return counts.entrySet().stream()
                .filter(each -> each.getValue().samples >= MIN_SAMPLES && each.getValue().weight >= MIN_SHARE * total)
                .map(each -> new Entry(
                        each.getKey().start,
                        each.getValue().weight * (1 - KEPT_EACH_SECOND),
                        each.getValue().weight / total))
                .sorted(Comparator.comparingDouble(Entry::share).reversed())
                .limit(SHOWN)
                .toList();
    }

    /** Returns false once nothing is left of it. */
    boolean fade() {
        total *= KEPT_EACH_SECOND;
        for (Count count : counts.values()) {
            count.weight *= KEPT_EACH_SECOND;
            count.samples *= KEPT_EACH_SECOND;
        }
        return total >= 1;
    }
}
