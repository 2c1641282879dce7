package io.shardring.sample.profiles;

import static java.util.Objects.requireNonNullElse;

import io.shardring.RingStatus.NodeStatus;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Writes made-up profiles, and reports its progress and where the keys went. */
@Component
class BulkLoad {
    private static final int BATCH = 1_000;
    private static final int PROGRESS_LINES = 10;
    private static final int FULL_BAR = 60;
    private static final List<String> CITIES = List.of("Accra", "Lima", "Osaka", "Oslo", "Perth");

    private final Profiles profiles;
    private final ShardringConnectionFactory factory;

    BulkLoad(Profiles profiles, ShardringConnectionFactory factory) {
        this.profiles = profiles;
        this.factory = factory;
    }

    /** Replaces the profiles with ids from 1 to {@code count}. */
    void run(int count, Consumer<String> report) {
        long start = System.nanoTime();
        int reported = 0;
        for (int first = 1; first <= count; first += BATCH) {
            int last = Math.min(count, first + BATCH - 1);
            profiles.saveAll(batch(first, last));
            int due = last * PROGRESS_LINES / count;
            if (due > reported) {
                reported = due;
                double seconds = (System.nanoTime() - start) / 1e9;
                report.accept(String.format(Locale.ROOT, "Loaded %,d of %,d profiles in %.1f s", last, count, seconds));
            }
        }
        profiles.forgetSummaries();
        reportSpread(report);
    }

    private static Map<String, Profile> batch(int first, int last) {
        Map<String, Profile> batch = new HashMap<>();
        for (int id = first; id <= last; id++) {
            batch.put(String.valueOf(id), madeUp(id, 0));
        }
        return batch;
    }

    /** A load writes version 0. Each version has an email address of its own. */
    static Profile madeUp(int id, int version) {
        String email = "user" + id + (version == 0 ? "" : "+" + version) + "@example.com";
        return new Profile("User " + id, email, CITIES.get(id % CITIES.size()));
    }

    void reportSpread(Consumer<String> report) {
        List<NodeStatus> nodes = factory.getShardring().status().nodes();
        long total = nodes.stream()
                .mapToLong(node -> requireNonNullElse(node.keys(), 0L))
                .sum();
        report.accept("Keys on each node:");
        for (NodeStatus node : nodes) {
            Long keys = node.keys();
            report.accept("  " + node.name() + "  " + (keys == null ? "unknown" : bar(keys, total)));
        }
    }

    private static String bar(long keys, long total) {
        double share = (double) keys / Math.max(1, total);
        return String.format(Locale.ROOT, "%,9d  %5.1f%%  %s", keys, 100 * share, "#".repeat((int) (share * FULL_BAR)));
    }
}
