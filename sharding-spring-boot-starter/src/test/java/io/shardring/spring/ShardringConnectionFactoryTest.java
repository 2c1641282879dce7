package io.shardring.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.RingApp;
import io.shardring.testing.RedisServers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.data.redis.RedisConnectionFailureException;
import org.springframework.data.redis.connection.RedisPipelineException;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import reactor.core.publisher.Mono;

class ShardringConnectionFactoryTest {
    @RegisterExtension
    static final RingApp APP = new RingApp();

    @Test
    void blockingAndReactiveTemplatesPutEachKeyOnItsOwnNodeOnly() {
        for (String node : APP.servers().names()) {
            String blocking = APP.keyOn(node, "blocking:");
            String reactive = APP.keyOn(node, "reactive:");

            APP.redis().opsForValue().set(blocking, "1");
            APP.reactive().opsForValue().set(reactive, "2").block();

            assertThat(APP.servers().holders(blocking)).containsExactly(node);
            assertThat(APP.servers().holders(reactive)).containsExactly(node);
        }
    }

    @Test
    void aMultiGetAnswersInTheCallersOrder() {
        List<String> keys = APP.keyOnEachNode("key:");
        APP.redis().opsForValue().multiSet(Map.of(keys.get(0), "a", keys.get(1), "b", keys.get(2), "c"));
        List<String> asked = List.of(keys.get(2), "missing", keys.get(0), keys.get(1), keys.get(2));

        assertThat(APP.redis().opsForValue().multiGet(asked)).containsExactly("c", null, "a", "b", "c");
        assertThat(APP.reactive().opsForValue().multiGet(asked).block()).containsExactly("c", null, "a", "b", "c");
    }

    @Test
    void tenThousandPipelinesOpenNoSocket() {
        List<String> keys = APP.keyOnEachNode("counter:");
        incrementInAPipeline(APP.redis(), keys);
        List<String> before = connectionsReceived();

        for (long round = 2; round <= 10_001; round++) {
            assertThat(incrementInAPipeline(APP.redis(), keys)).containsExactly(round, round, round);
        }

        assertThat(connectionsReceived()).isEqualTo(before);
    }

    @Test
    void aStoppedFactoryHoldsNoConnectionAndServesAgainOnceStarted() {
        List<String> keys = APP.keyOnEachNode("key:");
        keys.forEach(key -> APP.redis().opsForValue().set(key, "kept"));

        APP.factory().stop();
        try {
            assertThatIllegalStateException().isThrownBy(APP.factory()::getShardring);
            await().untilAsserted(() -> assertThat(APP.servers().all())
                    .allSatisfy(server ->
                            assertThat(server.info("connected_clients")).isEqualTo("1")));
        } finally {
            APP.factory().start();
        }

        assertThat(APP.redis().opsForValue().multiGet(keys)).containsOnly("kept");
        assertThat(APP.reactive().opsForValue().multiGet(keys).block()).containsOnly("kept");
    }

    @Test
    void aBlockingCommandMayWaitLongerThanTheTimeout() {
        Apps.runner(APP.servers().properties())
                .withPropertyValues("sharding.redis.timeout=700ms")
                .run(app -> assertThat(app.getBean(StringRedisTemplate.class)
                                .opsForList()
                                .leftPop("empty", Duration.ofSeconds(1)))
                        .isNull());
    }

    @Test
    void aBlockingCallInsideAReactiveCallbackIsRefusedRatherThanLeftToHang() {
        Mono<String> nested = APP.reactive()
                .opsForList()
                .leftPop("empty", Duration.ofSeconds(1))
                .then(Mono.fromCallable(() -> APP.redis().opsForValue().get("key")));

        assertThatThrownBy(() -> nested.block(Duration.ofSeconds(10)))
                .isInstanceOf(InvalidDataAccessApiUsageException.class);
    }

    @Test
    void aSilentNodeGivesATimeoutThatNamesIt() {
        try (RedisServers servers = RedisServers.start(1)) {
            Apps.runner(servers.properties())
                    .withPropertyValues("sharding.redis.timeout=700ms")
                    .run(app -> {
                        ReactiveStringRedisTemplate redis = app.getBean(ReactiveStringRedisTemplate.class);
                        redis.opsForValue().set("key", "value").block();
                        servers.get("a").freeze();

                        assertThatThrownBy(() -> redis.opsForValue().get("key").block())
                                .isInstanceOf(QueryTimeoutException.class)
                                .hasMessageContainingAll("\"a\"", "outcome unknown");
                    });
        }
    }

    @Test
    void aPipelineThatNeedsADeadNodeFailsAndNamesIt() {
        List<String> keys = APP.keyOnEachNode("counter:");
        try (RedisServers servers = RedisServers.start(3)) {
            Apps.runner(servers.properties()).run(app -> {
                StringRedisTemplate redis = app.getBean(StringRedisTemplate.class);
                incrementInAPipeline(redis, keys);
                servers.get("b").kill();

                assertThatThrownBy(() -> incrementInAPipeline(redis, keys))
                        .hasMessageContaining("Node \"b\"")
                        .hasCauseInstanceOf(RedisConnectionFailureException.class);
            });
        }
    }

    @Test
    void aNodeThatDiesInTheMiddleOfAPipelineIsNamedAndItsOutcomeIsUnknown() {
        List<String> keys = APP.keyOnEachNode("counter:");
        try (RedisServers servers = RedisServers.start(3)) {
            Apps.runner(servers.properties()).run(app -> {
                StringRedisTemplate redis = app.getBean(StringRedisTemplate.class);
                incrementInAPipeline(redis, keys);
                // The node then takes the pipeline's write and holds it, but answers this test.
                servers.get("b")
                        .direct()
                        .dispatch(
                                CommandType.CLIENT,
                                new StatusOutput<>(StringCodec.UTF8),
                                new CommandArgs<>(StringCodec.UTF8)
                                        .add("PAUSE")
                                        .add(60_000)
                                        .add("WRITE"));
                CompletableFuture<?> pipeline = CompletableFuture.runAsync(() -> incrementInAPipeline(redis, keys));
                await().until(() -> "2".equals(servers.get("c").direct().get(keys.get(2)))
                        && !servers.get("b").info("blocked_clients").equals("0"));

                servers.get("b").kill();

                assertThatThrownBy(pipeline::join)
                        .cause()
                        .isInstanceOf(RedisPipelineException.class)
                        .hasMessageContainingAll("Node \"b\"", "outcome unknown");
            });
        }
    }

    private static List<Object> incrementInAPipeline(StringRedisTemplate redis, List<String> keys) {
        return redis.executePipelined((RedisCallback<?>) connection -> {
            keys.forEach(key -> connection.stringCommands().incr(key.getBytes(UTF_8)));
            return null;
        });
    }

    private static List<String> connectionsReceived() {
        return APP.servers().all().stream()
                .map(server -> server.info("total_connections_received"))
                .toList();
    }
}
