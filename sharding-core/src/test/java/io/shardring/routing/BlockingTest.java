package io.shardring.routing;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.shardring.lettuce.ConnectionTrait;
import io.shardring.testing.TestRing;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import reactor.core.Disposable;

class BlockingTest {
    @RegisterExtension
    static final TestRing RING = new TestRing(settings -> settings.timeout(Duration.ofSeconds(2)));

    private RedisCommands<String, String> redis;

    @BeforeEach
    void connect() {
        redis = RING.redis();
    }

    private static void awaitBlocked(long callers) {
        eventually().until(() -> RING.total("blocked_clients") == callers);
    }

    @Test
    void aBlockedPopHoldsUpNobodyElseOnASharedConnection() {
        StatefulRedisConnection<String, String> shared = RING.ring().connect(StringCodec.UTF8, ConnectionTrait.SHARED);
        RedisFuture<KeyValue<String, String>> pop = shared.async().blpop(0, "{q}jobs");
        awaitBlocked(1);

        assertThat(shared.sync().incr("{q}count")).isEqualTo(1);
        shared.sync().rpush("{q}jobs", "job");

        assertThat(pop.toCompletableFuture().join().getValue()).isEqualTo("job");
    }

    @Test
    void writesPiledUpBehindABlockedPopLeaveRoomForTheNodesOtherCallers() {
        String value = "x".repeat(1 << 20);
        try (StatefulRedisConnection<String, String> own = RING.ring().connect()) {
            own.async().blpop(0, "{q}jobs");
            awaitBlocked(1);
            RedisFuture<String> last;
            do {
                last = own.async().set("{q}held", value);
            } while (!last.isDone());

            assertThatThrownBy(last::get).hasMessageContaining("behind a blocked one");
            assertThat(redis.set("{q}other", value)).isEqualTo("OK");
        }
    }

    @Test
    void aBlockedPopHoldsBackItsOwnConnectionAndMayOutlastTheTimeout() {
        RedisAsyncCommands<String, String> own = RING.ring().connect().async();

        RedisFuture<KeyValue<String, String>> pop = own.blpop(2.2, "jobs");
        RedisFuture<Long> push = own.rpush("jobs", "late");

        assertThat(pop.toCompletableFuture().join()).isNull();
        assertThat(push.toCompletableFuture().join()).isEqualTo(1);
    }

    @Test
    void aPopWhoseConnectionWasClosedTakesNoLaterElement() {
        for (int i = 1; i <= 40; i++) {
            StatefulRedisConnection<String, String> connection = RING.ring().connect();
            connection.async().blpop(0, "jobs");
            awaitBlocked(1);

            connection.closeAsync();
            redis.rpush("jobs", "job");

            awaitBlocked(0);
            assertThat(redis.lpop("jobs")).as("round %d", i).isEqualTo("job");
        }
    }

    @Test
    void aCancelledPopTakesNoLaterElement() {
        RedisFuture<?> pop = RING.ring().connect().async().blpop(0, "jobs");
        awaitBlocked(1);

        pop.cancel(true);
        redis.rpush("jobs", "job");

        awaitBlocked(0);
        assertThat(redis.lpop("jobs")).isEqualTo("job");
    }

    @Test
    void aDisposedReactivePopStopsWaitingInRedis() {
        Disposable pop = RING.ring().connect().reactive().blpop(0, "jobs").subscribe();
        awaitBlocked(1);

        pop.dispose();

        awaitBlocked(0);
        redis.rpush("jobs", "job");
        assertThat(redis.lpop("jobs")).isEqualTo("job");
    }

    @Test
    void aRenameFromAnotherNodeWakesABlockedPop() {
        String from = RING.keyOn("a", "k"), to = RING.keyOn("b", "k");
        RedisFuture<KeyValue<String, String>> pop =
                RING.ring().connect().async().blpop(0, to);
        awaitBlocked(1);
        redis.rpush(from, "job");

        assertThat(redis.rename(from, to)).isEqualTo("OK");

        assertThat(pop.toCompletableFuture().join().getValue()).isEqualTo("job");
        assertThat(redis.exists(from, to)).isZero();
    }

    @Test
    void waitingForReplicasHoldsUpNobodyElse() {
        try (StatefulRedisConnection<String, String> shared =
                RING.ring().connect(StringCodec.UTF8, ConnectionTrait.SHARED)) {
            RedisFuture<Long> waiting = shared.async().waitForReplication(1, 0);
            awaitBlocked(3);

            assertThat(shared.sync().incr("count")).isEqualTo(1);
            assertThat(waiting.isDone()).isFalse();
        }
        awaitBlocked(0);
    }
}
