package io.shardring.benchmark;

import static io.shardring.benchmark.Load.check;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.springframework.data.redis.core.HashOperations;
import org.springframework.data.redis.core.ZSetOperations;
import org.springframework.data.redis.core.ZSetOperations.TypedTuple;

/** Reads and writes of hashes and sorted sets. A write repeats what is there, so every read can be checked. */
final class StructureLoads {
    private static final int THREADS = 16;
    private static final int KEYS = 500;
    private static final int FIELDS = 10;
    private static final int MEMBERS = 100;
    private static final int PAGE = 10;

    private StructureLoads() {}

    static Load hashes(TemplateStore store) {
        HashOperations<String, String, String> redis = store.redis().opsForHash();
        List<String> keys = keys("hash:");
        List<Map<String, String>> hashes = keys.stream()
                .map(key -> IntStream.range(0, FIELDS)
                        .mapToObj(i -> "field:" + i)
                        .collect(toMap(field -> field, field -> Dataset.padded(key + field, Dataset.VALUE_BYTES))))
                .toList();
        IntStream.range(0, KEYS).forEach(i -> redis.putAll(keys.get(i), hashes.get(i)));
        return new ThreadLoad(THREADS, 1, thread -> {
            int i = ThreadLocalRandom.current().nextInt(KEYS);
            if (KeyLoads.isWrite()) {
                redis.putAll(keys.get(i), hashes.get(i));
            } else {
                check(hashes.get(i), redis.entries(keys.get(i)));
            }
        });
    }

    static Load sortedSets(TemplateStore store) {
        ZSetOperations<String, String> redis = store.redis().opsForZSet();
        List<String> keys = keys("zset:");
        List<List<TypedTuple<String>>> sets = keys.stream()
                .map(key -> IntStream.range(0, MEMBERS)
                        .mapToObj(rank -> TypedTuple.of(member(key, rank), (double) rank))
                        .toList())
                .toList();
        IntStream.range(0, KEYS).forEach(i -> redis.add(keys.get(i), new HashSet<>(sets.get(i))));
        return new ThreadLoad(THREADS, 1, thread -> {
            int i = ThreadLocalRandom.current().nextInt(KEYS);
            int rank = ThreadLocalRandom.current().nextInt(MEMBERS - PAGE);
            String key = keys.get(i);
            if (KeyLoads.isWrite()) {
                check(false, redis.add(key, member(key, rank), rank));
            } else {
                check(
                        sets.get(i).subList(rank, rank + PAGE),
                        new ArrayList<>(redis.rangeWithScores(key, rank, rank + PAGE - 1L)));
            }
        });
    }

    private static String member(String key, int rank) {
        return key + ":" + rank;
    }

    private static List<String> keys(String prefix) {
        return IntStream.range(0, KEYS).mapToObj(i -> prefix + i).toList();
    }
}
