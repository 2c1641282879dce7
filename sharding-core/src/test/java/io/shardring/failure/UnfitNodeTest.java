package io.shardring.failure;

import static io.shardring.failure.Rings.assertDidNotRun;
import static io.shardring.failure.Rings.awaitFailingAtOnce;
import static io.shardring.failure.Rings.awaitServing;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.keysOn;
import static io.shardring.failure.Rings.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.KillArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.error.PartialFailureException;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Nodes that answer, and cannot do the work. */
class UnfitNodeTest {
    @AutoClose
    private final Rig rig = new Rig();

    private static RingStatus.NodeStatus statusOfB(Shardring ring) {
        return ring.status().nodes().get(1);
    }

    @Test
    void aLoadingNodeFailsItsCallsAndNeverReportsAMiss() {
        RedisServers servers = rig.servers(2, "--key-load-delay 10000 --rdbcompression no".split(" "));
        RedisServer loading = servers.get("b");
        Shardring ring = rig.serving(servers.settings());
        RedisCommands<String, String> redis = ring.connect().sync();
        String key = keyOn(ring, "b"), value = "v".repeat(1 << 16);
        redis.mset(keysOn(ring, "b", 1000).stream().collect(Collectors.toMap(each -> each, each -> value)));
        loading.direct().save();
        loading.kill();

        CompletableFuture<?> loaded = CompletableFuture.runAsync(loading::restart);
        patiently().until(() -> String.valueOf(statusOfB(ring).error()).contains("LOADING"));

        assertDidNotRun("b", () -> redis.get(key)).hasMessageContaining("LOADING");
        assertThat(redis.incr(keyOn(ring, "a"))).isEqualTo(1);
        loaded.join();
        awaitServing(ring);
        assertThat(redis.get(key)).isEqualTo(value);
    }

    @Test
    void aDemotedNodeFailsWritesUntilItIsAPrimaryAgain() {
        RedisServers servers = rig.servers(3);
        Shardring ring = rig.serving(servers.settings("a", "b"));
        RedisCommands<String, String> redis = ring.connect().sync();
        String key = keyOn(ring, "b");
        // A primary that sends nothing leaves the replica its data.
        servers.get("c").freeze();

        servers.get("b").direct().replicaof("127.0.0.1", servers.get("c").port());

        assertDidNotRun("b", () -> redis.incr(key)).hasMessageContainingAll("replica", "READONLY");
        assertThat(statusOfB(ring).status()).isEqualTo(RingStatus.Status.DOWN);
        servers.get("b").direct().replicaofNoOne();
        assertThat(redis.incr(key)).isEqualTo(1);
    }

    @Test
    void aFullNodeFailsWritesAndStillServesReadsAndDeletes() {
        RedisServers servers = rig.servers(2);
        Shardring ring = rig.serving(servers.settings());
        RedisCommands<String, String> redis = ring.connect().sync();
        String roomy = keyOn(ring, "a"), full = keyOn(ring, "b");
        redis.set(full, "old");

        servers.get("b").direct().configSet("maxmemory", "1");

        assertDidNotRun("b", () -> redis.set(full, "new")).hasMessageContainingAll("memory is full", "OOM");
        assertThatThrownBy(() -> redis.mset(Map.of(roomy, "new", full, "new")))
                .isInstanceOf(PartialFailureException.class)
                .hasMessageContainingAll("applied on node \"a\"", "failed on node \"b\"");
        assertThat(redis.get(full)).isEqualTo("old");
        assertThat(redis.del(full)).isEqualTo(1);
        servers.get("b").direct().configSet("maxmemory", "0");
        assertThat(redis.set(full, "new")).isEqualTo("OK");
    }

    @Test
    void aNodeThatRefusesThePasswordIsNamedOnceInTheLogAndThePasswordNowhere() {
        RedisServers servers = rig.servers(2, "--requirepass", "hunter2");
        Shardring ring = rig.serving(servers.settings().password("hunter2"));
        RedisCommands<String, String> redis = ring.connect().sync();
        RedisCommands<String, String> operator = servers.get("b").direct();
        String key = keyOn(ring, "b");
        LogLines log = rig.own(new LogLines());

        operator.configSet("requirepass", "another");
        operator.clientKill(KillArgs.Builder.typeNormal());
        awaitFailingAtOnce(ring, key);
        long attempts = Long.parseLong(servers.get("b").info("total_connections_received"));
        patiently().until(() -> Long.parseLong(servers.get("b").info("total_connections_received")) > attempts + 1);

        assertDidNotRun("b", () -> redis.get(key))
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("hunter2");
        assertThat(redis.incr(keyOn(ring, "a"))).isEqualTo(1);
        assertThat(ring.status().toString()).contains("WRONGPASS").doesNotContain("hunter2");
        assertThat(log.all())
                .singleElement()
                .asString()
                .contains("\"b\"", "WRONGPASS")
                .doesNotContain("hunter2");
        operator.configSet("requirepass", "hunter2");
        awaitServing(ring);
        assertThat(redis.incr(key)).isEqualTo(1);
    }
}
