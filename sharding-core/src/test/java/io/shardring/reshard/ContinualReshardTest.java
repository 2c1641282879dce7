package io.shardring.reshard;

import static io.shardring.testing.Invariants.assertEachKeyLivesOnlyOnItsOwner;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.filledKeys;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.shardring.Shardring;
import io.shardring.settings.ReshardSettings;
import io.shardring.testing.Action;
import io.shardring.testing.Differential;
import io.shardring.testing.LettuceDriver;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Site;
import io.shardring.testing.Workload;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Callers notice nothing while the ring reshards and reverses. Set {@code -Dseed} and {@code -Dlayouts} for more. */
class ContinualReshardTest {
    private static final int LAYOUTS = Integer.getInteger("layouts", 4);

    @RegisterExtension
    final Site site = new Site("--hz", "500");

    /** The cap makes a move of a few keys last long enough for calls to meet it. */
    private Shardring startCapped(int keysPerSecond) {
        return site.start(site.settings("ab").reshard(ReshardSettings.DEFAULTS.withKeysPerSecond(keysPerSecond)));
    }

    /** The count of keys is approximate. Watches are left out too, because a change of epoch aborts them. */
    static boolean isExactDuringAMove(Action action) {
        return !action.name().equals("DBSIZE");
    }

    @ParameterizedTest
    @EnumSource(names = {"SYNC", "PIPELINED"})
    @Tag("servers")
    void theRingAnswersAsOneRedisDoes(LettuceDriver driver) {
        Shardring instance = startCapped(500);
        RedisServer server = site.spare("--hz", "500");
        try (StatefulRedisConnection<byte[], byte[]> plain = server.connect(ByteArrayCodec.INSTANCE);
                StatefulRedisConnection<byte[], byte[]> ring = instance.connect(ByteArrayCodec.INSTANCE)) {
            Workload workload = new Workload(Long.getLong("seed", 1) * 10 + driver.ordinal(), server.majorVersion())
                    .withoutWatches();
            Differential differential = new Differential(driver.on(ring), LettuceDriver.SYNC.on(plain));

            Churn.during(site, instance, LAYOUTS, () -> {
                differential.assertSameOutcomes(workload.next(100).stream()
                        .filter(ContinualReshardTest::isExactDuringAMove)
                        .toList());
                Differential.assertSameData(ring, plain);
            });

            Differential.assertSameData(ring, plain);
            assertEachKeyLivesOnlyOnItsOwner(instance, site.servers());
        }
    }

    @Test
    void anotherInstanceReadsItsOwnWritesInPipelineOrder() {
        Shardring ring = fill(startCapped(0));
        Shardring other = startCapped(0);
        RedisAsyncCommands<String, String> redis = other.connect().async();
        AtomicLong rounds = new AtomicLong();

        Churn.during(site, ring, LAYOUTS, () -> {
            long before = 2 * rounds.getAndIncrement();
            List<RedisFuture<Long>> counts = IntStream.range(0, 200)
                    .mapToObj(i -> redis.incr("count:" + i / 2))
                    .toList();
            for (int i = 0; i < counts.size(); i++) {
                assertThat(counts.get(i).toCompletableFuture().join()).isEqualTo(before + 1 + i % 2);
            }
        });

        awaitRevision(other, ring.status().revision());
        site.assertIntact(other);
    }

    @Test
    void scanAndKeysMissNothing() {
        Shardring ring = fill(startCapped(20_000));
        RedisCommands<String, String> redis = ring.connect().sync();
        Set<String> all = Set.copyOf(filledKeys());

        Churn.during(site, ring, LAYOUTS, () -> {
            List<String> listed = redis.keys("*");
            assertThat(listed).hasSize(Site.KEYS);
            assertThat(Set.copyOf(listed)).isEqualTo(all);
            assertThat(ScanIterator.scan(redis, ScanArgs.Builder.limit(200)).stream()
                            .collect(Collectors.toSet()))
                    .isEqualTo(all);
        });
    }

    @Test
    void eachPublishedMessageArrivesOnce() {
        Shardring ring = fill(startCapped(0));
        Queue<String> received = Site.listen(startCapped(0), "news:*");
        RedisCommands<String, String> redis = ring.connect().sync();
        AtomicInteger sent = new AtomicInteger();

        Churn.during(site, ring, LAYOUTS, () -> redis.publish("news:" + sent.get() % 50, "" + sent.getAndIncrement()));

        eventually().until(() -> Set.copyOf(received).size() == sent.get());
        assertThat(received.size()).isEqualTo(sent.get());
    }

    @Test
    void aNodeThatLeavesAndComesStraightBackDeliversEachMessageOnce() {
        Shardring ring = startCapped(0);
        Queue<String> received = Site.listen(ring, "*");
        site.reshard(ring, "a");
        site.reshard(ring, "b");

        ring.connect().sync().publish("news", "first");
        eventually().until(() -> !received.isEmpty());
        ring.connect().sync().publish("news", "second");

        eventually().until(() -> received.contains("news second"));
        assertThat(received).containsExactly("news first", "news second");
    }

    @Test
    void noElementIsLostOrDoubledBetweenAProducerAndABlockedConsumer() {
        Shardring ring = startCapped(0);
        RedisCommands<String, String> producer = ring.connect().sync();
        RedisAsyncCommands<String, String> consumer = startCapped(0).connect().async();
        AtomicInteger sent = new AtomicInteger();

        Churn.during(site, ring, LAYOUTS, () -> {
            String queue = "queue:" + sent.incrementAndGet() % 5;
            RedisFuture<KeyValue<String, String>> popped = consumer.blpop(20, queue);
            producer.rpush(queue, sent.toString());
            assertThat(popped.toCompletableFuture().join()).isEqualTo(KeyValue.just(queue, sent.toString()));
        });

        assertThat(producer.keys("*")).isEmpty();
    }
}
