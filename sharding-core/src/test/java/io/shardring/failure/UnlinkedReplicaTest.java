package io.shardring.failure;

import static io.shardring.failure.Rings.assertDidNotRun;
import static io.shardring.failure.Rings.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KillArgs;
import io.shardring.Shardring;
import io.shardring.error.NodeUnavailableException;
import io.shardring.error.ReshardRefusedException;
import io.shardring.node.Sentinels;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.Address;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.SentinelGroup;
import io.shardring.testing.Site;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sentinel can promote a replica that has lost its link, which the primary no longer counts. */
class UnlinkedReplicaTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    @Tag("servers")
    void aKeyLeavesItsSourceOnlyOnceTheReplicaThatSentinelWouldPromoteHasIt() {
        RedisServer source = rig.own(RedisServer.start());
        SentinelGroup group = rig.own(SentinelGroup.start("g", 2, 1));
        group.declareDownAfter(Duration.ofMinutes(10));
        RedisServer first = group.members().get(1), second = group.members().get(2);
        Shardring ring = Site.fill(rig.serving(ShardringSettings.builder()
                .nodes(source.address())
                .reshard(Site.SLOW)
                .timeout(Duration.ofSeconds(3))));
        patiently()
                .ignoreException(ReshardRefusedException.class)
                .until(() -> ring.resharding()
                        .reshard(ReshardRequest.to(group.url()))
                        .ready());
        patiently().until(() -> ring.status().phase().equals("MOVING"));

        // The other replica is ahead and would be chosen, so this one holds nothing up.
        unlink(first, group);
        String key = source.keys().get(0);
        patiently()
                .ignoreException(NodeUnavailableException.class)
                .until(() -> key.equals(ring.connect().sync().get(key)));
        assertThat(second.direct().get(key)).isEqualTo(key);

        unlink(second, group);
        assertDidNotRun("g", () -> Site.assertFilled(ring)).hasMessageContaining("0 of the 1 replicas of node \"g\"");
        List<String> safe = new ArrayList<>(source.keys());
        safe.addAll(second.keys());
        assertThat(safe).containsAll(Site.filledKeys());

        second.direct().configSet("masterauth", "");
        patiently().ignoreException(NodeUnavailableException.class).untilAsserted(() -> Site.assertFilled(ring));
        assertThat(second.keys()).hasSize(Site.KEYS);
    }

    /** The replica still answers Sentinel, but can no longer log in to its primary. */
    private static void unlink(RedisServer replica, SentinelGroup group) {
        replica.direct().configSet("masterauth", "wrong");
        replica.direct().clientKill(KillArgs.Builder.typeMaster());
        patiently().until(() -> !group.primary().direct().info("replication").contains("port=" + replica.port()));
    }

    /** Each replica is given by its priority, with a minus if it is down. */
    @ParameterizedTest
    @CsvSource({"100, 1", "100 100, 1", "-100, 0", "0, 0", "0 100, 2", "10 100 100, 3", "10 10 100, 2", "-10 100, 1"})
    void enoughMustConfirmToIncludeOneOfTheBestPriority(String priorities, long needed) {
        List<Sentinels.Replica> replicas = new ArrayList<>();
        for (String priority : priorities.split(" ")) {
            long value = Long.parseLong(priority);
            replicas.add(new Sentinels.Replica(server(2 + replicas.size()), value >= 0, false, Math.abs(value)));
        }

        assertThat(new Sentinels.View(1, server(1), replicas).confirmationsNeeded())
                .isEqualTo(needed);
    }

    private static Address.Server server(int port) {
        return new Address.Server("127.0.0.1", port, false);
    }
}
