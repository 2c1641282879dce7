package io.shardring.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.lettuce.core.KillArgs;
import io.shardring.error.ShardringException;
import io.shardring.spring.testing.Apps;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.data.redis.RedisConnectionFailureException;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;

class NodeFaultsTest {
    private static final String PASSWORD = "hunter2";

    static Stream<Arguments> faults() {
        return Stream.of(
                fault("cannot connect", RedisServer::kill),
                fault("sent nothing", RedisServer::freeze),
                fault("memory is full", server -> server.direct().configSet("maxmemory", "1")),
                fault("is a replica", server -> server.direct().replicaof("127.0.0.1", RedisServer.freePort())),
                fault("WRONGPASS", server -> {
                    server.direct().configSet("requirepass", "another");
                    server.direct().clientKill(KillArgs.Builder.typeNormal());
                }));
    }

    private static Arguments fault(String reason, Consumer<RedisServer> cause) {
        return arguments(reason, cause);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aWriteToAFaultyNodeFailsWithItsNameAndTheReasonWhileAnotherNodeServes(
            String reason, Consumer<RedisServer> cause) {
        try (RedisServers servers = RedisServers.start(2, "--requirepass", PASSWORD)) {
            Apps.runner(servers.properties())
                    .withPropertyValues("sharding.redis.timeout=700ms", "sharding.redis.password=" + PASSWORD)
                    .run(app -> {
                        StringRedisTemplate redis = app.getBean(StringRedisTemplate.class);
                        ReactiveStringRedisTemplate reactive = app.getBean(ReactiveStringRedisTemplate.class);
                        String onA = Apps.keyOn(app, "a", "key:");
                        String onB = Apps.keyOn(app, "b", "key:");
                        await().ignoreExceptions()
                                .until(() -> redis.opsForValue().increment(onB) > 0);

                        cause.accept(servers.get("b"));

                        // The call that meets the fault first can time out, or lose its connection.
                        await().untilAsserted(() ->
                                assertUnavailable(() -> redis.opsForValue().increment(onB), reason));
                        assertUnavailable(
                                () -> reactive.opsForValue().increment(onB).block(), reason);
                        assertThat(redis.opsForValue().increment(onA)).isEqualTo(1);
                    });
        }
    }

    private static void assertUnavailable(ThrowingCallable write, String reason) {
        assertThatThrownBy(write)
                .isInstanceOf(RedisConnectionFailureException.class)
                .hasMessageContainingAll("Node \"b\"", reason)
                .hasMessageNotContaining(PASSWORD)
                .cause()
                .isInstanceOfSatisfying(
                        ShardringException.class,
                        cause -> assertThat(cause.mayHaveRun()).isFalse());
    }
}
