package io.shardring.routing;

import static io.shardring.testing.TestRing.inParallel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.TransactionResult;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.shardring.Shardring;
import io.shardring.error.CommandRefusedException;
import io.shardring.lettuce.ConnectionTrait;
import io.shardring.testing.RedisServers;
import io.shardring.testing.TestRing;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class AtomicTest {
    @RegisterExtension
    static final TestRing RING = new TestRing();

    private RedisCommands<String, String> redis;

    @BeforeEach
    void connect() {
        redis = RING.redis();
    }

    private static final String SET_BOTH = "redis.call('SET', KEYS[1], 1) redis.call('SET', KEYS[2], 1) return 2";

    @Test
    void aFlushedScriptGivesRedissOwnErrorAndRunsWhenSentAgain() {
        String script = "return redis.call('INCR', KEYS[1])";
        String[] keys = {RING.keyOn("b", "k")};
        String hash = redis.scriptLoad(script);
        RING.servers().get("b").direct().scriptFlush();

        assertThatThrownBy(() -> redis.evalsha(hash, ScriptOutputType.INTEGER, keys))
                .isInstanceOf(RedisNoScriptException.class)
                .hasMessageStartingWith("NOSCRIPT");
        assertThat(redis.<Long>eval(script, ScriptOutputType.INTEGER, keys)).isEqualTo(1);
        assertThat(redis.<Long>evalsha(hash, ScriptOutputType.INTEGER, keys)).isEqualTo(2);
    }

    @Test
    void aFunctionLoadedOnceRunsOnEveryNode() {
        assumeTrue(RING.servers().get("a").majorVersion() >= 7);
        redis.functionLoad(
                "#!lua name=counting\nredis.register_function('bump', function(keys) return redis.call('INCR', keys[1]) end)");

        assertThat(RING.servers().names())
                .map(node -> redis.<Long>fcall("bump", ScriptOutputType.INTEGER, RING.keyOn(node, "k")))
                .containsExactly(1L, 1L, 1L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b"})
    void keysWithNoCommonTagAreRefusedEvenWhenTheyShareANode(String secondNode) {
        assertRefusedWithNothingApplied(redis, RING.keyOn("a", "cart"), RING.keyOn(secondNode, "order"));
    }

    @Test
    void keysWithNoCommonTagAreRefusedOnARingOfOneNode() {
        try (RedisServers one = RedisServers.start(1);
                Shardring ring = Shardring.create(one.settings().build())) {
            assertRefusedWithNothingApplied(ring.connect().sync(), "cart:7", "order:7");
        }
    }

    private static void assertRefusedWithNothingApplied(
            RedisCommands<String, String> redis, String first, String second) {
        assertThatThrownBy(() -> redis.eval(SET_BOTH, ScriptOutputType.INTEGER, first, second))
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContainingAll("EVAL", first, second, "same hash tag");
        redis.multi();
        redis.set(first, "1");
        assertThatThrownBy(() -> redis.set(second, "1"))
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContainingAll("SET", first, second, "same hash tag");
        assertThatThrownBy(redis::exec).isInstanceOf(CommandRefusedException.class);
        assertThat(redis.dbsize()).isZero();
    }

    @Test
    void execAbortsWhenAnotherClientWroteAWatchedKey() {
        redis.watch("{7}cart", "{7}order");
        RING.ring().connect().sync().set("{7}order", "theirs");
        redis.multi();
        redis.set("{7}cart", "mine");

        assertThat(redis.exec().wasDiscarded()).isTrue();
        assertThat(redis.get("{7}cart")).isNull();
    }

    @Test
    void optimisticIncrementsFromSeveralThreadsLoseNothing() {
        Supplier<String> increments = () -> {
            RedisCommands<String, String> own = RING.ring().connect().sync();
            for (int done = 0; done < 25; done += own.exec().wasDiscarded() ? 0 : 1) {
                own.watch("count");
                int seen = Integer.parseInt(own.get("count"));
                own.multi();
                own.set("count", String.valueOf(seen + 1));
            }
            return "done";
        };
        redis.set("count", "0");

        inParallel(increments, increments, increments, increments);

        assertThat(redis.get("count")).isEqualTo("100");
    }

    @Test
    void aWatchThatWasAbandonedDoesNotAbortTheNextCallersTransaction() {
        try (StatefulRedisConnection<String, String> abandoned = RING.ring().connect()) {
            abandoned.sync().watch("{7}cart");
        }
        redis.set("{7}cart", "changed");

        redis.watch("{7}order");
        redis.multi();
        redis.incr("{7}order");

        assertThat(redis.exec()).containsExactly(1L);
    }

    @Test
    void aTransactionDoesNotRunUnguardedAfterItsWatchWasRefused() {
        assertThatThrownBy(() -> redis.watch("cart", "order")).isInstanceOf(CommandRefusedException.class);
        redis.multi();
        redis.set("cart", "v");

        assertThatThrownBy(redis::exec).isInstanceOf(CommandRefusedException.class);
        assertThat(redis.get("cart")).isNull();
    }

    @Test
    void aSharedConnectionRefusesMultiAndGoesOnServing() {
        RedisCommands<String, String> shared =
                RING.ring().connect(StringCodec.UTF8, ConnectionTrait.SHARED).sync();

        assertThatThrownBy(shared::multi).isInstanceOf(CommandRefusedException.class);
        assertThat(shared.incr("count")).isEqualTo(1);
    }

    @Test
    void aLaterWatchDoesNotOvertakeAnExecThatIsWaitingItsTurn() {
        RedisAsyncCommands<String, String> pipeline = RING.ring().connect().async();
        String from = RING.keyOn("a", "k"), to = RING.keyOn("b", "k"), watched = RING.keyOn("c", "k");
        for (int i = 0; i < 20; i++) {
            pipeline.set(from, "41");
            pipeline.rename(from, to);
            pipeline.multi();
            pipeline.incr(to);
            RedisFuture<TransactionResult> result = pipeline.exec();
            pipeline.watch(watched);
            pipeline.unwatch();

            assertThat(result.toCompletableFuture().join()).containsExactly(42L);
            assertThat(RING.servers().holders(to)).containsExactly("b");
        }
    }
}
