package io.shardring.failure;

import static io.shardring.failure.Rings.SHORT;
import static io.shardring.failure.Rings.assertDidNotRun;
import static io.shardring.failure.Rings.assertOutcomeUnknown;
import static io.shardring.failure.Rings.awaitBlockedClient;
import static io.shardring.failure.Rings.awaitFailingAtOnce;
import static io.shardring.failure.Rings.awaitServing;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.CallTimeoutException;
import io.shardring.testing.Fault;
import io.shardring.testing.RedisServers;
import io.shardring.testing.Relay;
import io.shardring.testing.Traffic;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SilenceTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final RedisServers servers = rig.servers(2);

    private static void assertTimesOutUnsent(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        CallTimeoutException.class,
                        failure -> assertThat(failure.mayHaveRun()).isFalse())
                .hasMessageContaining("was not sent");
    }

    @Test
    void aFrozenNodeIsNoticedWithNoTrafficAndEndsEvenAnEndlessWait() {
        Shardring ring = rig.serving(servers.settings().timeout(SHORT));
        String key = keyOn(ring, "b");
        RedisFuture<?> endless = ring.connect().async().blpop(0, key);
        awaitBlockedClient(servers.get("b"));

        servers.get("b").freeze();

        assertOutcomeUnknown("b", () -> outcome(endless)).hasMessageContaining("sent nothing for 1000 ms");
        assertDidNotRun("b", () -> ring.connect().sync().set(key, "never"));
        servers.get("b").thaw();
        awaitServing(ring);
        assertThat(ring.connect().sync().get(key)).isNull();
    }

    @Test
    void aPathThatSwallowsBytesCostsOnlyItsNodeAndServiceResumesByItself() {
        Shardring ring = rig.serving(rig.relayed(servers).timeout(SHORT).connectTimeout(SHORT));
        String key = keyOn(ring, "b");
        Incrementer onA = rig.own(new Incrementer(ring, keyOn(ring, "a")));
        Incrementer onB = rig.own(new Incrementer(ring, key));
        onB.awaitProgress();

        Fault silence = rig.relay(servers.get("b")).swallow(Traffic.ALL);
        awaitFailingAtOnce(ring, key);
        onA.awaitProgress();
        silence.lift();
        onB.awaitProgress();
        onB.close();

        assertThat(onA.failures()).isEmpty();
        assertThat(onB.failures()).isNotEmpty().allMatch(message -> message.contains("\"b\""));
        assertThat(Long.valueOf(ring.connect().sync().get(key))).isBetween(onB.confirmed(), onB.mayHaveRun());
    }

    @Test
    void aCallThatTimesOutWhileTheConnectionIsBeingMadeIsNeverSentLater() {
        Shardring ring = rig.serving(rig.relayed(servers).timeout(SHORT).connectTimeout(Duration.ofSeconds(30)));
        RedisCommands<String, String> redis = ring.connect().sync();
        String key = keyOn(ring, "b");
        Relay relay = rig.relay(servers.get("b"));

        try (Fault login = relay.hold(Traffic.REQUESTS.from("HELLO"))) {
            relay.cut();
            login.awaitHit();
            assertTimesOutUnsent(() -> redis.set(key, "never"));
        }

        awaitServing(ring);
        assertThat(redis.get(key)).isNull();
    }

    @Test
    void aCallbackThatStallsTheEventLoopCannotHangOtherCallers() throws Throwable {
        Shardring ring = rig.serving(servers.settings().timeout(SHORT));
        String key = keyOn(ring, "a");
        CompletableFuture<Boolean> stalled = new CompletableFuture<>(), released = new CompletableFuture<>();
        ring.connect().async().blpop(0, key).thenRun(() -> {
            stalled.complete(true);
            released.join();
        });
        servers.get("a").direct().rpush(key, "go");
        outcome(stalled);

        try {
            CompletableFuture<String> reactive =
                    ring.connect().reactive().set(key, "never").toFuture();
            assertTimesOutUnsent(() -> ring.connect().sync().set(key, "never"));
            assertTimesOutUnsent(() -> outcome(reactive));
        } finally {
            released.complete(true);
        }

        assertThat(ring.connect().sync().get(key)).isNull();
    }
}
