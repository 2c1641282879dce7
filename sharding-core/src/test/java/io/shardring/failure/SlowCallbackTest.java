package io.shardring.failure;

import static io.shardring.failure.Rings.SHORT;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.patiently;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.reactive.RedisReactiveCommands;
import io.lettuce.core.codec.StringCodec;
import io.shardring.Shardring;
import io.shardring.error.CallTimeoutException;
import io.shardring.error.CommandRefusedException;
import io.shardring.error.OverloadedException;
import io.shardring.error.ShardringException;
import io.shardring.lettuce.ConnectionTrait;
import io.shardring.testing.RedisServers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Large replies and costly callbacks leave the event loop, and keep their order, deadlines and bounds. */
class SlowCallbackTest {
    private static final String LARGE = "x".repeat(1 << 20);

    @AutoClose
    private final Rig rig = new Rig();

    private final RedisServers servers = rig.servers(2);
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private Shardring ring;
    private StatefulRedisConnection<String, String> connection;
    private String large;

    private void start(Duration timeout) {
        ring = rig.serving(servers.settings().timeout(timeout));
        connection = ring.connect();
        large = keyOn(ring, "a");
        servers.get("a").direct().set(large, LARGE);
    }

    @AfterEach
    void release() {
        released.complete(true);
    }

    /** Returns once the callback of a large reply from node {@code a} is stuck. It does the rest when released. */
    private CompletableFuture<String> stall(Runnable rest) {
        CompletableFuture<Boolean> stalled = new CompletableFuture<>();
        // Frozen, so that the reply cannot come while this thread subscribes, and be delivered by it.
        servers.get("a").freeze();
        CompletableFuture<String> callback = connection
                .reactive()
                .get(large)
                .doOnNext(value -> {
                    stalled.complete(true);
                    released.join();
                    rest.run();
                })
                .toFuture();
        servers.get("a").thaw();
        eventually().until(stalled::isDone);
        return callback;
    }

    @Test
    void aLargeReplyHoldsUpOnlyLaterRepliesOfItsNode() {
        start(Duration.ofMinutes(1));
        List<String> order = new CopyOnWriteArrayList<>();
        stall(() -> order.add("large"));

        connection.reactive().incr("{" + large + "}n").subscribe(count -> order.add("same node"));
        eventually().until(() -> servers.get("a").direct().exists("{" + large + "}n") == 1);
        assertThat(connection.sync().incr(keyOn(ring, "b"))).isEqualTo(1);
        order.add("other node");
        release();

        eventually().untilAsserted(() -> assertThat(order).containsExactly("other node", "large", "same node"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"transaction", "watched transaction", "blocking command", "failure"})
    void everyKindOfOutcomeWaitsForItsNodesEarlierOnes(String kind) {
        start(Duration.ofMinutes(1));
        String written = "{" + large + "}n";
        String list = "{" + large + "}list";
        RedisAsyncCommands<String, String> redis = connection.async();
        connection.sync().rpush(list, "element");
        if (kind.startsWith("watched")) {
            connection.sync().watch(written);
        }
        List<String> order = new CopyOnWriteArrayList<>();
        stall(() -> order.add("large"));

        RedisFuture<?> call = switch (kind) {
            case "blocking command" -> redis.brpoplpush(0, list, written);
            case "failure" ->
                redis.eval(
                        "redis.call('incr', KEYS[1]) return {err='OOM command not allowed'}",
                        ScriptOutputType.STATUS,
                        written);
            default -> {
                redis.multi();
                redis.incr(written);
                yield redis.exec();
            }
        };
        call.whenComplete((value, failure) -> order.add(failure instanceof ShardringException ? "failure" : "reply"));
        eventually().until(() -> servers.get("a").direct().exists(written) == 1);
        ring.connect().sync().incr(keyOn(ring, "b"));
        release();

        eventually().until(() -> order.size() == 2);
        assertThat(order).containsExactly("large", kind.equals("failure") ? "failure" : "reply");
    }

    @Test
    void closingAConnectionKeepsAnElementThatWaitsBehindACallback() {
        start(Duration.ofMinutes(1));
        String list = "{" + large + "}list";
        connection.sync().rpush(list, "element");
        stall(() -> {});
        StatefulRedisConnection<String, String> consumer = ring.connect();
        var popped = consumer.async().blpop(0, list).toCompletableFuture();
        eventually().until(() -> servers.get("a").direct().exists(list) == 0);
        // Two round trips, by the end of which the loop has read the element.
        for (int call = 0; call < 2; call++) {
            connection.sync().incr(keyOn(ring, "b"));
        }

        consumer.close();
        release();

        assertThat(popped.join().getValue()).isEqualTo("element");
    }

    @Test
    void aReplyOfAnySizeLeavesTheEventLoopFreeWhileItIsDelivered() {
        start(Duration.ofMinutes(1));
        servers.get("a").direct().setrange(large, 20 << 20, "x");
        stall(() -> {});

        connection.async().incr("{" + large + "}n");
        eventually().until(() -> servers.get("a").direct().exists("{" + large + "}n") == 1);

        for (int call = 0; call < 2; call++) {
            eventually().until(connection.async().incr(keyOn(ring, "b"))::isDone);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1 << 20})
    void whatACallbackMayDoDoesNotDependOnItsThread(int size) {
        start(Duration.ofMinutes(1));
        servers.get("a").direct().set(large, "x".repeat(size));
        Shardring other = rig.serving(rig.servers(1).settings());
        CompletableFuture<String> callback = stall(() -> {
            Mono.fromFuture(CompletableFuture.completedFuture(true)).block();
            other.connect(StringCodec.UTF8, ConnectionTrait.BLOCKING).sync().set("k", "v");
        });
        release();

        assertThat(callback.join()).hasSize(size);
    }

    @Test
    void suchACallbackIsNotMadeToWaitForRoom() {
        start(Duration.ofMinutes(1));
        String onB = keyOn(ring, "b");
        servers.get("b").freeze();
        try {
            CompletableFuture<String> callback = stall(() -> {
                CompletableFuture<String> call;
                do {
                    call = connection.async().set(onB, LARGE).toCompletableFuture();
                } while (!call.isDone());
                call.join();
            });
            release();

            eventually().until(callback::isDone);
            assertThatThrownBy(callback::join).hasRootCauseInstanceOf(OverloadedException.class);
        } finally {
            servers.get("b").kill();
        }
    }

    @Test
    void aCallBehindAStuckCallbackTimesOutAlsoAfterAnIdleSpell() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        start(SHORT);
        stall(() -> {});
        eventually()
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .filter(thread ->
                                !before.contains(thread) && thread.getName().equals("shardring-watchdog"))
                        .anyMatch(thread -> thread.getState() == Thread.State.WAITING));

        assertThatThrownBy(() -> connection.sync().strlen(large))
                .isInstanceOfSatisfying(
                        CallTimeoutException.class,
                        late -> assertThat(late.mayHaveRun()).isTrue());
    }

    @Test
    void repliesBehindAStuckCallbackStayWithTheNode() {
        start(Duration.ofMinutes(1));
        stall(() -> {});

        CompletableFuture<Long> whole = Flux.range(0, 200)
                .flatMap(i -> connection.reactive().get(large))
                .filter(LARGE::equals)
                .count()
                .toFuture();

        patiently()
                .during(Duration.ofMillis(500))
                .until(
                        () -> Long.parseLong(servers.get("a").info("total_net_output_bytes")) >> 20,
                        megabytes -> megabytes > 12 && megabytes < 100);
        release();
        assertThat(whole.join()).isEqualTo(200);
    }

    @Test
    void aBlockingCallFromSuchACallbackIsRefused() {
        start(Duration.ofMinutes(1));
        CompletableFuture<String> callback = stall(() ->
                ring.connect(StringCodec.UTF8, ConnectionTrait.BLOCKING).sync().get(large));
        release();

        assertThatThrownBy(callback::join).hasCauseInstanceOf(CommandRefusedException.class);
    }

    @Test
    void suchACallbackCanCloseTheRingWhichLeavesNoThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        start(Duration.ofMinutes(1));
        CompletableFuture<String> callback = stall(ring::close);
        release();

        eventually().until(callback::isDone);
        assertThat(callback.join()).isEqualTo(LARGE);
        eventually()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread ->
                                !before.contains(thread) && thread.getName().startsWith("shardring")));
    }

    @Test
    void costlyCallbacksSpreadOverThreadsAndKeepEachNodesOrder() {
        start(Duration.ofMinutes(1));
        RedisReactiveCommands<String, String> redis = connection.reactive();
        List<String> keys = List.of("{" + large + "}n", keyOn(ring, "b"));
        Map<String, List<Long>> counts = Map.of(keys.get(0), new ArrayList<>(), keys.get(1), new ArrayList<>());
        Set<String> couriers = ConcurrentHashMap.newKeySet();

        patiently().until(() -> {
            Flux.range(0, 2000)
                    .map(i -> keys.get(i % 2))
                    .flatMap(key -> redis.incr(key).doOnNext(count -> {
                        counts.get(key).add(count);
                        work();
                        if (Thread.currentThread().getName().contains("courier")) {
                            couriers.add(Thread.currentThread().getName());
                        }
                    }))
                    .blockLast();
            return couriers.size() == 2;
        });

        assertThat(counts.values())
                .allSatisfy(seen -> assertThat(seen)
                        .isEqualTo(
                                LongStream.rangeClosed(1, seen.size()).boxed().toList()));
    }

    private static void work() {
        for (long start = System.nanoTime(); System.nanoTime() - start < 200_000; ) {
            Thread.onSpinWait();
        }
    }
}
