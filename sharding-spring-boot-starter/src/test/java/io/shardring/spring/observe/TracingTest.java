package io.shardring.spring.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import brave.Tracing;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.TraceContext;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.ScopedSpan;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.RingApp;
import io.shardring.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

class TracingTest {
    @RegisterExtension
    static final RingApp APP = new RingApp(Traced.class);

    private final List<MutableSpan> spans = APP.bean(Reporter.class).spans;
    private final Tracer tracer = APP.bean(Tracer.class);
    private final StringRedisTemplate redis = APP.redis();

    @BeforeEach
    void forgetEarlierSpans() {
        spans.clear();
    }

    @Test
    void aCallIsAClientSpanUnderItsCallerThatNamesItsNodes() {
        List<String> keys = APP.keyOnEachNode("secret");
        RedisServer b = APP.servers().get("b");
        ScopedSpan caller = tracer.startScopedSpan("caller");
        redis.opsForValue().set(keys.get(1), "secret");
        redis.opsForValue().multiGet(keys);
        APP.reactive().hasKey(keys.get(0)).block();
        redis.executePipelined(
                (RedisCallback<?>) connection -> connection.stringCommands().get(bytes(keys.get(2))));
        APP.factory().getShardring().status();

        assertThat(spans)
                .extracting(MutableSpan::name, span -> span.tag("shardring.node"))
                .containsExactly(tuple("SET", "b"), tuple("MGET", "a,b,c"), tuple("EXISTS", "a"), tuple("GET", "c"));
        assertThat(spans).allSatisfy(span -> {
            assertThat(span.kind()).isEqualTo(brave.Span.Kind.CLIENT);
            assertThat(span.parentId()).isEqualTo(caller.context().spanId());
            assertThat(span.toString()).doesNotContain("secret");
        });
        assertThat(spans.get(0).tags())
                .containsExactlyInAnyOrderEntriesOf(Map.of(
                        "db.system.name", "redis",
                        "db.operation.name", "SET",
                        "shardring.node", "b",
                        "shardring.address", b.address(),
                        "server.address", "127.0.0.1",
                        "server.port", String.valueOf(b.port())));
        caller.end();
    }

    @Test
    void aReactiveCallFindsItsCallerInTheSubscribersContextAfterARestartToo() {
        APP.factory().stop();
        APP.factory().start();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
        Observation request = Observation.start("request", observations);
        Span other = tracer.nextSpan().start();
        Mono<?> twoCalls = APP.reactive()
                .opsForValue()
                .set("key", "value")
                .then(APP.reactive().keys("*").collectList());

        twoCalls.contextWrite(context -> context.put("micrometer.observation", request))
                .block();
        twoCalls.contextWrite(context -> context.put("micrometer.tracing", other))
                .block();
        request.stop();

        String first = spans.get(4).id();
        String second = other.context().spanId();
        assertThat(spans.subList(0, 4))
                .extracting(MutableSpan::name, MutableSpan::parentId)
                .containsExactly(
                        tuple("SET", first), tuple("KEYS", first), tuple("SET", second), tuple("KEYS", second));
    }

    @Test
    void aFailureIsRecordedByItsKindAndNeverByItsMessage() {
        List<String> keys = APP.keyOnEachNode("secret");
        redis.opsForValue().set(keys.get(0), "secret");
        spans.clear();
        RedisScript<String> telling = RedisScript.of("return redis.error_reply(ARGV[1])", String.class);

        List<Runnable> failing = List.of(
                () -> redis.opsForList().leftPop(keys.get(0)),
                () -> redis.execute(telling, keys.subList(0, 1), "secret value"),
                () -> redis.execute(telling, keys, "secret value"),
                () -> redis.execute((RedisCallback<?>) connection -> connection.execute("AUTH secret")));
        failing.forEach(call -> assertThatThrownBy(call::run).isInstanceOf(DataAccessException.class));

        assertThat(spans)
                .extracting(
                        MutableSpan::name,
                        span -> span.tag("error.type"),
                        span -> span.error().getMessage())
                .contains(
                        tuple("LPOP", "WRONGTYPE", "WRONGTYPE"),
                        tuple("EVAL", "ERR", "ERR"),
                        tuple("EVALSHA", "CommandRefusedException", "CommandRefusedException"));
        assertThat(spans).last().extracting(MutableSpan::name).isEqualTo("UNKNOWN");
        assertThat(spans.toString()).doesNotContainIgnoringCase("secret");
    }

    @Test
    void aTransactionsCommandsEndWithItAndNameItsNode() {
        byte[] key = bytes(APP.keyOn("c", "key"));
        try (RedisConnection connection = APP.factory().getConnection()) {
            connection.multi();
            connection.stringCommands().incr(key);
            connection.stringCommands().incr(key);
            assertThat(connection.exec()).containsExactly(1L, 2L);
        }

        await().untilAsserted(() -> assertThat(spans)
                .extracting(MutableSpan::name, span -> span.tag("shardring.node"))
                .containsExactlyInAnyOrder(
                        tuple("MULTI", null), tuple("INCR", "c"), tuple("INCR", "c"), tuple("EXEC", "c")));
    }

    @Test
    void aBlockedCallThatIsGivenUpEndsItsSpan() {
        String key = APP.keyOn("a", "queue");
        Disposable reactive =
                APP.reactive().opsForList().leftPop(key, Duration.ofMinutes(1)).subscribe();
        Thread blocking = new Thread(() -> redis.opsForList().rightPop(key, Duration.ofMinutes(1)));
        blocking.setUncaughtExceptionHandler((thread, interrupted) -> {});
        blocking.start();
        await().until(() -> "2".equals(APP.servers().get("a").info("blocked_clients")));

        reactive.dispose();
        blocking.interrupt();

        await().untilAsserted(() -> assertThat(spans)
                .extracting(MutableSpan::name, span -> span.tag("shardring.node"))
                .containsExactlyInAnyOrder(tuple("BLPOP", "a"), tuple("BRPOP", "a")));
    }

    @ParameterizedTest
    @CsvSource({
        "shardring=false, all=true, 0",
        "lettuce=false, all=true, 0",
        "all=false, other=true, 0",
        "all=false, shardring=true, 1"
    })
    void theMostSpecificSwitchDecidesAndADeadNodeIsNamed(String one, String other, int expected) {
        String address = Apps.deadAddress();
        Apps.runner(
                        "sharding.redis.nodes=" + address,
                        "management.observations.enable." + one,
                        "management.observations.enable." + other)
                .withUserConfiguration(Traced.class)
                .run(alone -> {
                    assertThatThrownBy(() ->
                                    alone.getBean(StringRedisTemplate.class).hasKey("key"))
                            .isInstanceOf(DataAccessException.class);

                    assertThat(alone.getBean(Reporter.class).spans)
                            .hasSize(expected)
                            .allSatisfy(span -> assertThat(span.tags())
                                    .containsEntry("shardring.address", address)
                                    .containsEntry("error.type", "NodeUnavailableException"));
                });
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static class Reporter extends SpanHandler {
        final List<MutableSpan> spans = new CopyOnWriteArrayList<>();

        @Override
        public boolean end(TraceContext context, MutableSpan span, Cause cause) {
            return spans.add(span);
        }
    }

    @ImportAutoConfiguration(ShardringObserveAutoConfiguration.class)
    static class Traced {
        @Bean
        Reporter reporter() {
            return new Reporter();
        }

        @Bean
        Tracing brave(Reporter reporter) {
            return Tracing.newBuilder().addSpanHandler(reporter).build();
        }

        @Bean
        Tracer tracer(Tracing brave) {
            return new BraveTracer(brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext()));
        }
    }
}
