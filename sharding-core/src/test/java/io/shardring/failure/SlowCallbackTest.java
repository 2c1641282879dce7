package io.shardring.failure;

import static io.shardring.failure.Rings.SHORT;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.patiently;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.reactive.RedisReactiveCommands;
import io.lettuce.core.codec.StringCodec;
import io.shardring.Shardring;
import io.shardring.error.CallTimeoutException;
import io.shardring.error.CommandRefusedException;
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
import reactor.core.publisher.Flux;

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
        CompletableFuture<String> callback = connection
                .reactive()
                .get(large)
                .doOnNext(value -> {
                    stalled.complete(true);
                    released.join();
                    rest.run();
                })
                .toFuture();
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
                .until(() -> servers.get("a").direct().clientList().matches("(?s).* omem=1\\d{8} .*"));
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
