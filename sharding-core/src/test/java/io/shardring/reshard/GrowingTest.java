package io.shardring.reshard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.settings.NodeSettings;
import io.shardring.testing.RedisServers;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The main path: nodes are added and removed while two instances count on the same keys. */
class GrowingTest {
    private static final int KEYS = 20_000;

    @Test
    void noIncrementIsLostWhileTheRingGrowsShrinksAndIsReweighted() throws Exception {
        try (RedisServers servers = RedisServers.start(4);
                Shardring one = Shardring.create(servers.settings("a").build());
                Shardring two = Shardring.create(servers.settings("a").build())) {
            RedisAsyncCommands<String, String> loader = one.connect().async();
            IntStream.range(0, KEYS)
                    .mapToObj(i -> loader.setex("k" + i, 1000, "0"))
                    .toList()
                    .forEach(set -> set.toCompletableFuture().join());
            AtomicBoolean stop = new AtomicBoolean();
            ExecutorService threads = Executors.newFixedThreadPool(2);
            List<Future<Long>> counts = Stream.of(one, two)
                    .map(ring -> threads.submit(() -> increment(ring, stop)))
                    .toList();

            for (String layout : List.of("abc", "abcd", "bd", "abbc")) {
                one.resharding()
                        .reshard(ReshardRequest.to(layout.chars()
                                .distinct()
                                .mapToObj(Character::toString)
                                .map(name -> NodeSettings.of(servers.get(name).address())
                                        .named(name)
                                        .weighted(layout.split(name, -1).length - 1))
                                .toList()));
                await().atMost(Duration.ofSeconds(30))
                        .until(() -> one.status().phase().equals("STABLE"));
            }
            stop.set(true);
            long increments = counts.get(0).get() + counts.get(1).get();
            threads.shutdown();

            String[] keys = IntStream.range(0, KEYS).mapToObj(i -> "k" + i).toArray(String[]::new);
            RedisCommands<String, String> redis = two.connect().sync();
            assertThat(redis.mget(keys).stream()
                            .mapToLong(value -> Long.parseLong(value.getValue()))
                            .sum())
                    .isEqualTo(increments);
            assertThat(redis.ttl("k1")).isBetween(900L, 1000L);
            assertThat(redis.dbsize()).isEqualTo(KEYS);
            assertThat(one.status().revision()).isEqualTo(5);
            for (String name : servers.names()) {
                assertThat(servers.get(name).keys())
                        .allMatch(key -> one.locate(key).node().equals(name));
            }
        }
    }

    private static long increment(Shardring ring, AtomicBoolean stop) {
        RedisCommands<String, String> redis = ring.connect().sync();
        Random random = new Random(1);
        long count = 0;
        for (; !stop.get(); count++) {
            redis.incr("k" + random.nextInt(KEYS));
        }
        return count;
    }
}
