package io.shardring.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.testing.RedisServers;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EjectingTest {
    @Test
    void aDeadNodeIsEjectedAndRejoinsEmptyUnderTheSameRevision() {
        try (RedisServers servers = RedisServers.start(3);
                Shardring ring = Shardring.create(servers.settings()
                        .timeout(Duration.ofSeconds(1))
                        .connectTimeout(Duration.ofMillis(500))
                        .ejectAfter(Duration.ofMillis(200))
                        .build())) {
            RedisCommands<String, String> redis = ring.connect().sync();
            List<String> keys = IntStream.range(0, 99)
                    .mapToObj(i -> "k" + i)
                    .filter(key -> ring.locate(key).node().equals("a"))
                    .toList();
            keys.forEach(key -> redis.set(key, "old"));

            servers.get("a").freeze();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> ring.status().ejected().equals(List.of("a"))
                            && ring.status().phase().equals("STABLE"));
            redis.set(keys.get(0), "new");
            try (Shardring late = Shardring.create(ring.settings())) {
                assertThat(late.connect().sync().get(keys.get(0))).isEqualTo("new");
            }
            servers.get("a").thaw();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> ring.status().ejected().isEmpty());

            assertThat(servers.get("a").keys()).containsExactly(keys.get(0));
            assertThat(redis.get(keys.get(0))).isEqualTo("new");
            assertThat(ring.status().revision()).isEqualTo(1);
        }
    }
}
