package io.shardring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.shardring.error.CommandRefusedException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The entry class, as a plain Lettuce user meets it. */
class ShardringTest {
    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(3);

    @Test
    void keysSpreadOverTheNodesAndLiveWhereLocateSays() {
        try (Shardring ring = Shardring.create(SERVERS.settings().build())) {
            RedisCommands<String, String> redis = ring.connect().sync();
            redis.flushdb();
            IntStream.range(0, 90).forEach(i -> redis.set("user:" + i, "v" + i));

            for (int i = 0; i < 90; i++) {
                assertThat(redis.get("user:" + i)).isEqualTo("v" + i);
                assertThat(SERVERS.holders("user:" + i))
                        .containsExactly(ring.locate("user:" + i).node());
            }
            RingStatus status = ring.status();
            assertThat(status.nodes()).allSatisfy(node -> {
                assertThat(node.status()).isEqualTo(RingStatus.Status.UP);
                assertThat(node.keys())
                        .isPositive()
                        .isEqualTo(SERVERS.get(node.name()).keys().size());
            });
            assertThat(status.nodes().stream()
                            .mapToDouble(RingStatus.NodeStatus::share)
                            .sum())
                    .isCloseTo(1, within(1e-9));
        }
    }

    @Test
    void theRoutedClientCannotBeMadeToDialOneServer() {
        try (Shardring ring = Shardring.create(SERVERS.settings().build())) {
            RedisURI direct = RedisURI.create("127.0.0.1", SERVERS.get("a").port());

            assertThat(ring.client().connect().sync().ping()).isEqualTo("PONG");
            assertThatThrownBy(() -> ring.client().connect(direct)).isInstanceOf(CommandRefusedException.class);
            assertThatThrownBy(() -> ring.client().connectPubSub(direct)).isInstanceOf(CommandRefusedException.class);
        }
    }

    @Test
    void closingFinishesCallsInFlightAndLeavesNoThreadOrSocket() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Shardring ring = Shardring.create(SERVERS.settings().build());
        RedisAsyncCommands<String, String> redis = ring.connect().async();
        RedisFuture<?> blocked = ring.connect().async().blpop(0, "never");
        ring.connectPubSub(StringCodec.UTF8).sync().subscribe("news");
        List<RedisFuture<Long>> calls = IntStream.range(0, 3000)
                .mapToObj(i -> redis.incr("closing:" + i))
                .toList();

        ring.close();

        assertThat(calls)
                .allSatisfy(call -> assertThat(call.toCompletableFuture()).isCompletedWithValue(1L));
        assertThat(blocked.toCompletableFuture()).isCompletedExceptionally();
        assertThat(redis.get("late").toCompletableFuture()).isCompletedExceptionally();
        await().untilAsserted(() -> {
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .noneMatch(thread -> thread.getName().startsWith("shardring"));
            assertThat(SERVERS.all())
                    .allSatisfy(server ->
                            assertThat(server.info("connected_clients")).isEqualTo("1"));
        });
    }

    @Test
    void startsWithNoNodeReachableAndServesOnceTheyAre() {
        try (RedisServers late = RedisServers.start(2)) {
            late.all().forEach(RedisServer::kill);
            try (Shardring ring = Shardring.create(late.settings().build())) {
                RedisCommands<String, String> redis = ring.connect().sync();
                assertThatThrownBy(() -> redis.get("k"))
                        .isInstanceOf(NodeUnavailableException.class)
                        .hasMessageContaining("not sent");
                assertThat(ring.status().nodes()).allMatch(node -> node.status() == RingStatus.Status.DOWN);

                late.reset();

                await().ignoreExceptions().until(() -> redis.set("k", "v").equals("OK"));
            }
        }
    }

    @Test
    void everyKindOfCommandWorksAcrossNodes() {
        try (Shardring ring = Shardring.create(SERVERS.settings().build())) {
            RedisCommands<String, String> redis = ring.connect().sync();
            redis.flushdb();
            for (int i = 0; i < 10; i++) {
                redis.sadd("s" + i, "all", "m" + i);
                assertThat(redis.sinter("s0", "s" + i)).contains("all");
                redis.setex("from" + i, 100, "v");
                redis.rename("from" + i, "to" + i);
                assertThat(redis.ttl("to" + i)).isBetween(90L, 100L);
            }
            assertThat(redis.sunionstore("union", "s1", "s2", "s3", "s4")).isEqualTo(5);
            assertThat(redis.mget("to1", "from1", "to2", "to3"))
                    .extracting(KeyValue::hasValue)
                    .containsExactly(true, false, true, true);
            assertThat(redis.dbsize()).isEqualTo(21);
            assertThat(ScanIterator.scan(redis).stream()).hasSize(21);
            redis.watch("{t}a");
            redis.multi();
            redis.rpush("{t}b", "x");
            assertThat(redis.exec()).containsExactly(1L);
            assertThat(redis.blpop(1, "{t}b").getValue()).isEqualTo("x");
            assertThat(redis.info()).contains("db0:keys=21,");
        }
    }
}
