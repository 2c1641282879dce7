package io.shardring.placement;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeIdentityTest {
    private static final Map<String, String> USERS =
            IntStream.range(0, 200).boxed().collect(Collectors.toMap(i -> "user:" + i, i -> "v" + i));

    private static void fill(ShardringSettings.Builder settings) {
        try (Shardring ring = Shardring.create(settings.build())) {
            ring.connect().sync().mset(USERS);
        }
    }

    private static void assertFindsEveryKeyWithoutMovingAny(ShardringSettings.Builder settings) {
        try (Shardring ring = Shardring.create(settings.build())) {
            RedisCommands<String, String> redis = ring.connect().sync();
            assertThat(USERS)
                    .allSatisfy((key, value) -> assertThat(redis.get(key)).isEqualTo(value));
            assertThat(ring.status().phase()).isEqualTo("STABLE");
        }
    }

    @Test
    void theOrderOfTheListMovesNoKey() {
        try (RedisServers servers = RedisServers.start(3)) {
            fill(servers.settings("a", "b", "c"));

            assertFindsEveryKeyWithoutMovingAny(servers.settings("c", "a", "b"));
        }
    }

    @Test
    void aNamedNodesNewAddressMovesNoKey() {
        try (RedisServers servers = RedisServers.start(3, "--repl-diskless-sync", "no");
                RedisServer moved = RedisServer.start()) {
            fill(servers.settings());
            moved.direct().replicaof("127.0.0.1", servers.get("b").port());
            eventually().until(() -> "up".equals(moved.info("master_link_status")));
            moved.direct().replicaofNoOne();
            servers.get("b").kill();

            assertFindsEveryKeyWithoutMovingAny(servers.settings("a", "c")
                    .node(NodeSettings.of(moved.address()).named("b")));
        }
    }
}
