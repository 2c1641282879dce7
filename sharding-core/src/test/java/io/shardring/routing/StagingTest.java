package io.shardring.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.error.CommandRefusedException;
import io.shardring.testing.TestRing;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("servers")
class StagingTest {
    @RegisterExtension
    static final TestRing RING = new TestRing(settings -> settings.stagingLimit(100_000));

    private RedisCommands<String, String> redis;

    @BeforeEach
    void connect() {
        redis = RING.redis();
    }

    private static final String LARGE = "x".repeat(200_000);

    @Test
    void copyingMoreThanTheLimitIsRefusedWithNothingApplied() {
        String source = RING.keyOn("a", "k"), destination = RING.keyOn("b", "k");
        redis.sadd(source, LARGE);
        redis.set(destination, "untouched");

        assertThatThrownBy(() -> redis.sunionstore(destination, source))
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContainingAll("SUNIONSTORE", source, destination, "staging-limit");
        assertThatThrownBy(() -> redis.rename(source, destination))
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContainingAll("RENAME", source, destination, "staging-limit");
        assertThat(redis.get(destination)).isEqualTo("untouched");
        assertThat(redis.scard(source)).isEqualTo(1);
    }

    @Test
    void theLimitFollowsTagsAndNotWhereKeysLand() {
        String source = RING.keyOn("a", "source"), neighbour = RING.keyOn("a", "neighbour");
        redis.set(source, LARGE);

        assertThatThrownBy(() -> redis.copy(source, neighbour)).isInstanceOf(CommandRefusedException.class);
        assertThat(redis.copy(source, "{" + source + "}:copy")).isTrue();
    }

    @Test
    void aReadBringsTheSmallKeysToTheLargeOne() {
        String small = RING.keyOn("a", "k"), large = RING.keyOn("b", "k");
        redis.sadd(small, "shared");
        redis.sadd(large, "shared", LARGE);

        assertThat(redis.sinter(small, large)).containsExactly("shared");
    }

    @Test
    void fiveThousandArgumentsAreTheMost() {
        String[] keys = IntStream.range(0, 5000).mapToObj(i -> "set:" + i).toArray(String[]::new);
        redis.sadd(keys[4998], "last");

        assertThat(redis.sunion(Arrays.copyOf(keys, 4999))).containsExactly("last");
        assertThatThrownBy(() -> redis.sunion(keys))
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContaining("5000");
    }

    @Test
    void aCommandThatFailsLeavesNoCopyBehind() {
        String set = RING.keyOn("a", "k"), text = RING.keyOn("b", "k"), destination = RING.keyOn("c", "k");
        redis.sadd(set, "member");
        redis.set(text, "not a set");
        List<String> before = RING.storedKeys();

        assertThatThrownBy(() -> redis.sunionstore(destination, set, text)).hasMessageStartingWith("WRONGTYPE");
        assertThat(RING.storedKeys()).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void aFullNodeStillReadsAndRenamesAndFailsAStoreWithNothingLeftBehind() {
        String roomy = RING.keyOn("a", "k"), full = RING.keyOn("b", "k"), destination = RING.keyOn("b", "new");
        redis.sadd(roomy, "shared");
        redis.sadd(full, "shared");
        List<String> before = RING.storedKeys();
        RING.servers().get("b").direct().configSet("maxmemory", "1");
        try {
            assertThat(redis.sinter(full, roomy)).containsExactly("shared");
            assertThatThrownBy(() -> redis.sunionstore(destination, roomy)).hasMessageContaining("OOM");
            assertThat(RING.storedKeys()).containsExactlyInAnyOrderElementsOf(before);
            assertThat(redis.rename(roomy, destination)).isEqualTo("OK");
        } finally {
            RING.servers().get("b").direct().configSet("maxmemory", "0");
        }
    }
}
