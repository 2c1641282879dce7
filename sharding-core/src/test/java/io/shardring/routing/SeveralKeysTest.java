package io.shardring.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.error.CommandRefusedException;
import io.shardring.testing.TestRing;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class SeveralKeysTest {
    @RegisterExtension
    static final TestRing RING = new TestRing();

    private RedisCommands<String, String> redis;

    @BeforeEach
    void connect() {
        redis = RING.redis();
    }

    @Test
    void splitCommandsAnswerInTheCallersOrderWithRepeatedAndMissingKeys() {
        String a = RING.keyOn("a", "k"), b = RING.keyOn("b", "k"), c = RING.keyOn("c", "k");
        redis.mset(Map.of(a, "A", b, "B", c, "C"));

        assertThat(redis.mget(c, a, "missing", b, a, c))
                .extracting(value -> value.getValueOrElse(null))
                .containsExactly("C", "A", null, "B", "A", "C");
        assertThat(redis.exists(c, a, "missing", b, a)).isEqualTo(4);
        assertThat(redis.del(c, a, "missing", b, a)).isEqualTo(3);
        assertThat(redis.dbsize()).isZero();
    }

    @Test
    void algebraUsesTheKeysOfEveryNode() {
        String a = RING.keyOn("a", "set"), b = RING.keyOn("b", "set"), c = RING.keyOn("c", "union");
        String visitsA = RING.keyOn("a", "visits"), visitsB = RING.keyOn("b", "visits");
        redis.sadd(a, "both", "left");
        redis.sadd(b, "both", "right");
        redis.pfadd(visitsA, "x", "y");
        redis.pfadd(visitsB, "y", "z");

        assertThat(redis.sinter(a, b)).containsExactly("both");
        assertThat(redis.zunionstore(c, a, b)).isEqualTo(3);
        assertThat(redis.zscore(c, "both")).isEqualTo(2);
        assertThat(RING.servers().holders(c)).containsExactly("c");
        assertThat(redis.pfcount(visitsA, visitsB)).isEqualTo(3);
    }

    @Test
    void scanFindsEveryMatchWhenMostPagesAreEmpty() {
        redis.mset(IntStream.range(0, 900).boxed().collect(Collectors.toMap(i -> "key:" + i, i -> "v")));
        Set<String> found = new HashSet<>();

        ScanCursor cursor = ScanCursor.INITIAL;
        do {
            KeyScanCursor<String> page =
                    redis.scan(cursor, ScanArgs.Builder.matches("key:?77").limit(3));
            found.addAll(page.getKeys());
            assertThat(Long.toUnsignedString(Long.parseUnsignedLong(page.getCursor())))
                    .isEqualTo(page.getCursor());
            cursor = page;
        } while (!cursor.isFinished());

        assertThat(found).hasSize(8).allMatch(key -> key.matches("key:\\d77"));
    }

    @Test
    void randomKeyDrawsFromEveryNodeAndGivesNullForAnEmptyRing() {
        assertThat(redis.randomkey()).isNull();
        List<String> keys = RING.servers().names().stream()
                .map(node -> RING.keyOn(node, "k"))
                .toList();
        keys.forEach(key -> redis.set(key, "v"));

        assertThat(Stream.generate(redis::randomkey).limit(100).distinct()).containsExactlyInAnyOrderElementsOf(keys);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b", "c"})
    void aKeyThatIsNotTheFirstArgumentStillChoosesTheNode(String node) {
        String key = RING.keyOn(node, "stream");

        RING.send("xgroup", "create", key, "readers", "$", "MKSTREAM");

        assertThat(RING.servers().holders(key)).containsExactly(node);
        assertThat(redis.objectEncoding(key)).isEqualTo("stream");
        assertThat(redis.memoryUsage(key)).isPositive();
        assertThat(redis.xinfoGroups(key)).hasSize(1);
    }

    @Test
    void aCommandThatNoServerKnowsGetsTheServersOwnError() {
        assertThatThrownBy(() -> RING.send("FROBNICATE", "k"))
                .isInstanceOf(RedisCommandExecutionException.class)
                .hasMessageStartingWith("ERR unknown command")
                .hasMessageContaining("FROBNICATE");
        assertThatThrownBy(() -> RING.send("CONFIG", "FROBNICATE"))
                .isInstanceOf(RedisCommandExecutionException.class)
                .hasMessageContaining("FROBNICATE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CONFIG", "SCRIPT", "MEMORY", "SLOWLOG"})
    void aMissingSubcommandGetsTheServersOwnError(String command) {
        assertThatThrownBy(() -> RING.send(command)).hasMessageStartingWith("ERR wrong number of arguments");
    }

    @Test
    void aRefusedLoginDoesNotRepeatThePassword() {
        assertThatThrownBy(() -> RING.send("AUTH", "hunter2"))
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContaining("AUTH")
                .hasMessageNotContaining("hunter2");
    }
}
