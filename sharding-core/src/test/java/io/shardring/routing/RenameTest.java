package io.shardring.routing;

import static io.shardring.testing.TestRing.inParallel;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.testing.TestRing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("servers")
class RenameTest {
    @RegisterExtension
    static final TestRing RING = new TestRing();

    private RedisCommands<String, String> redis;

    @BeforeEach
    void connect() {
        redis = RING.redis();
    }

    @Test
    void theValueMovesWithItsExpiryAndReplacesWhatWasThere() {
        String from = RING.keyOn("a", "k"), to = RING.keyOn("b", "k");
        redis.hset(from, "user", "ann");
        redis.expire(from, 500);
        redis.set(to, "old");

        assertThat(redis.renamenx(from, to)).isFalse();
        redis.rename(from, to);

        assertThat(redis.hgetall(to)).isEqualTo(Map.of("user", "ann"));
        assertThat(redis.ttl(to)).isBetween(400L, 500L);
        assertThat(RING.servers().holders(from)).isEmpty();
        assertThat(RING.storedKeys()).noneMatch(key -> key.matches("__ring__:(renames|parked|trash)"));
    }

    @Test
    void ofTwoInstancesThatRenameOneKeyExactlyOneWins() {
        String from = RING.keyOn("a", "k"), left = RING.keyOn("b", "k"), right = RING.keyOn("c", "k");
        try (Shardring other = RING.another()) {
            RedisCommands<String, String> rival = other.connect().sync();
            for (int i = 0; i < 60; i++) {
                redis.set(from, "v");

                assertThat(inParallel(() -> redis.rename(from, left), () -> rival.rename(from, right)))
                        .containsExactlyInAnyOrder("OK", "ERR no such key");
                assertThat(redis.del(from, left, right)).isEqualTo(1);
            }
        }
    }

    @Test
    void ofTwoInstancesThatClaimOneNameExactlyOneWins() {
        String left = RING.keyOn("a", "k"), right = RING.keyOn("b", "k"), to = RING.keyOn("c", "k");
        try (Shardring other = RING.another()) {
            RedisCommands<String, String> rival = other.connect().sync();
            for (int i = 0; i < 60; i++) {
                redis.mset(Map.of(left, "left", right, "right"));

                assertThat(inParallel(() -> redis.renamenx(left, to), () -> rival.renamenx(right, to)))
                        .containsExactlyInAnyOrder(true, false);
                assertThat(redis.del(left, right, to)).isEqualTo(2);
            }
        }
    }

    @Test
    void twoInstancesThatRenameTwoKeysOntoEachOtherLeaveOne() {
        String left = RING.keyOn("a", "k"), right = RING.keyOn("b", "k");
        try (Shardring other = RING.another()) {
            RedisCommands<String, String> rival = other.connect().sync();
            for (int i = 0; i < 100; i++) {
                redis.mset(Map.of(left, "v", right, "v"));

                assertThat(inParallel(() -> redis.rename(left, right), () -> rival.rename(right, left)))
                        .containsOnly("OK");
                assertThat(redis.exists(left, right)).isEqualTo(1);
            }
        }
    }

    @Test
    void noWriteToTheOldNameIsLostWhileItIsRenamed() {
        String from = RING.keyOn("a", "k"), to = RING.keyOn("b", "k");
        try (Shardring other = RING.another()) {
            RedisCommands<String, String> writer = other.connect().sync();
            for (int i = 0; i < 20; i++) {
                AtomicBoolean renamed = new AtomicBoolean();
                List<String> written = new ArrayList<>(List.of("first"));
                redis.rpush(from, "first");

                inParallel(
                        () -> {
                            try {
                                return redis.rename(from, to);
                            } finally {
                                renamed.set(true);
                            }
                        },
                        () -> {
                            while (!renamed.get()) {
                                written.add("element" + written.size());
                                writer.rpush(from, written.get(written.size() - 1));
                            }
                            return "done";
                        });

                assertThat(Stream.of(to, from).flatMap(key -> redis.lrange(key, 0, -1).stream()))
                        .isEqualTo(written);
                redis.del(from, to);
            }
        }
    }
}
