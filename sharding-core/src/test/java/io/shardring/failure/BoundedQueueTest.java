package io.shardring.failure;

import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.outcome;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.reactive.RedisReactiveCommands;
import io.shardring.Shardring;
import io.shardring.error.OverloadedException;
import io.shardring.testing.RedisServers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class BoundedQueueTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final RedisServers servers = rig.servers(3);
    private final Shardring ring = rig.serving(servers.settings().timeout(Duration.ofSeconds(30)));
    private final RedisReactiveCommands<String, String> reactive =
            ring.connect().reactive();
    private final String onA = keyOn(ring, "a"), onB = keyOn(ring, "b"), onC = keyOn(ring, "c");

    /** Writes ever smaller values until even an empty one finds no room. Returns the calls that were let in. */
    private static List<CompletableFuture<String>> fillQueue(Function<String, Mono<String>> write) {
        List<CompletableFuture<String>> admitted = new ArrayList<>();
        for (int size : List.of(1 << 20, 1 << 14, 0)) {
            String value = "v".repeat(size);
            CompletableFuture<String> call;
            while (!(call = write.apply(value).toFuture()).isDone()) {
                admitted.add(call);
            }
        }
        return admitted;
    }

    @Test
    void aFullQueueFailsReactiveCallersSlowsBlockingOnesAndSparesOtherNodes() throws Throwable {
        CompletableFuture<String> blocking = new CompletableFuture<>();
        Thread caller = new Thread(
                () -> blocking.completeAsync(() -> ring.connect().sync().set(onB, "waited"), Runnable::run));
        List<CompletableFuture<String>> admitted;
        servers.get("b").freeze();
        try {
            admitted = fillQueue(value -> reactive.set(onB, value));

            assertThatThrownBy(() -> outcome(reactive.set(onB, "never").toFuture()))
                    .isInstanceOf(OverloadedException.class)
                    .hasMessageContainingAll("node \"b\"", "was not sent");
            caller.start();
            eventually().until(() -> caller.getState() == Thread.State.TIMED_WAITING);
            assertThat(reactive.incr(onA).block()).isEqualTo(1);
            assertThat(blocking).isNotDone();
        } finally {
            servers.get("b").thaw();
        }

        assertThat(outcome(blocking)).isEqualTo("OK");
        assertThat(admitted).isNotEmpty().allSatisfy(call -> assertThat(call).isCompletedWithValue("OK"));
        assertThat(reactive.get(onB).block()).isEqualTo("waited");
    }

    @Test
    void splitCommandsThatWaitForOneNodeDoNotStarveThoseForOthers() {
        servers.get("b").freeze();
        try {
            assertThat(fillQueue(value -> reactive.mset(Map.of(onA, "", onB, value))))
                    .isNotEmpty();

            assertThat(reactive.mset(Map.of(onA, "A", onC, "C")).block()).isEqualTo("OK");
        } finally {
            servers.get("b").kill();
        }
    }
}
