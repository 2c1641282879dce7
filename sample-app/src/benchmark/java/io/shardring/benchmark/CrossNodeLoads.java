package io.shardring.benchmark;

import static io.shardring.benchmark.Load.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import io.shardring.resp.Bytes;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.core.Cursor;
import org.springframework.data.redis.core.ScanOptions;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Commands whose answer comes from more than one node. */
final class CrossNodeLoads {
    private static final int SCAN_THREADS = 1;
    private static final int SINTER_THREADS = 8;

    private CrossNodeLoads() {}

    /** Walks a database that holds nothing but this many keys. */
    static Load scan(TemplateStore store, int keys, int pageSize) {
        try (RedisConnection connection =
                store.redis().getRequiredConnectionFactory().getConnection()) {
            connection.serverCommands().flushDb();
        }
        Set<String> expected =
                new HashSet<>(Dataset.write(store, keys, i -> "scan:" + i).keys());
        ScanOptions options = ScanOptions.scanOptions().count(pageSize).build();
        return new ThreadLoad(SCAN_THREADS, keys, thread -> {
            Set<String> found = new HashSet<>(2 * keys);
            try (Cursor<String> cursor = store.redis().scan(options)) {
                cursor.forEachRemaining(found::add);
            }
            check(expected, found);
        });
    }

    /** Intersects two sets of this size that have half of their members in common. */
    static Load intersect(TemplateStore store, int size) {
        StringRedisTemplate redis = store.redis();
        String left = "set:" + size;
        String right = keyOnAnotherNode(left);
        redis.opsForSet().add(left, members(0, size));
        redis.opsForSet().add(right, members(size / 2, size + size / 2));
        Set<String> expected = new HashSet<>(List.of(members(size / 2, size)));
        return new ThreadLoad(
                SINTER_THREADS, 1, thread -> check(expected, redis.opsForSet().intersect(left, right)));
    }

    private static String[] members(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "member:" + i).toArray(String[]::new);
    }

    private static String keyOnAnotherNode(String key) {
        return Stream.iterate(0, i -> i + 1)
                .map(i -> key + ":" + i)
                .filter(apartFrom(key))
                .findFirst()
                .orElseThrow();
    }

    /** The ring, the cluster and twemproxy must all keep the keys apart, or one of them would have another job. */
    static Predicate<String> apartFrom(String key) {
        Placement ring = KeyLookup.defaultRing(Topologies.NODES);
        Scheme ketama = PlacementSettings.of("twemproxy").withHash("murmur").check(null, List.of());
        List<Seat> seats = Topologies.NODES.stream()
                .map(name -> new Seat(name, 1, null, null, null, null))
                .toList();
        Placement proxy = new Seating(ketama, seats).after(null).placement();
        return other -> owner(ring, other) != owner(ring, key)
                && owner(proxy, other) != owner(proxy, key)
                && clusterNode(other) != clusterNode(key);
    }

    private static int owner(Placement ring, String key) {
        byte[] bytes = key.getBytes(UTF_8);
        return ring.owner(Bytes.of(bytes));
    }

    private static int clusterNode(String key) {
        return Topologies.clusterNodeOf(SlotHash.getSlot(key));
    }
}
