package io.shardring.failure;

import static io.shardring.failure.Rings.assertDidNotRun;
import static io.shardring.failure.Rings.awaitServing;
import static io.shardring.failure.Rings.connections;
import static io.shardring.failure.Rings.patiently;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.KillArgs;
import io.shardring.Shardring;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.SentinelGroup;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Finding a group's primary. */
@Tag("servers")
class SentinelsTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final RedisServer primary = rig.own(RedisServer.start());

    private RedisServer sentinel(String group, RedisServer watched, String... more) {
        String monitor = "sentinel monitor " + group + " 127.0.0.1 " + watched.port() + " 1";
        return rig.own(RedisServer.sentinel(
                Stream.concat(Stream.of(monitor), Stream.of(more)).toArray(String[]::new)));
    }

    private static NodeSettings group(RedisServer... sentinels) {
        return NodeSettings.of(Stream.of(sentinels)
                .map(RedisServer::address)
                .collect(Collectors.joining(",", "redis-sentinel://", "#g")));
    }

    private static ShardringSettings.Builder settings(RedisServer... sentinels) {
        return ShardringSettings.builder().node(group(sentinels));
    }

    private void assertWritesReachThePrimary(Shardring ring) {
        long count = ring.connect().sync().incr("k");
        assertThat(primary.direct().get("k")).isEqualTo("" + count);
    }

    @Test
    void sentinelsThatAreDeadFrozenOrWatchAnotherGroupArePassedOver() {
        RedisServer other = rig.own(RedisServer.start());
        RedisServer dead = sentinel("g", other), frozen = sentinel("g", other);
        dead.kill();
        frozen.freeze();

        assertWritesReachThePrimary(
                rig.start(settings(dead, sentinel("another", other), frozen, sentinel("g", primary))));
    }

    @Test
    void ofSentinelsThatDisagreeTheOneThatKnowsTheLaterPromotionIsFollowed() {
        RedisServer lagging = sentinel("g", rig.own(RedisServer.start()), "sentinel config-epoch g 4");
        RedisServer informed = sentinel("g", primary, "sentinel config-epoch g 5");
        Shardring ring = rig.serving(settings(lagging, informed));
        patiently().until(() -> !connections(primary).isEmpty());
        awaitServing(ring);

        assertWritesReachThePrimary(ring);
    }

    @Test
    void sentinelsThatStartAfreshWithALowerEpochAreStillFollowed() {
        RedisServer sentinel = sentinel("g", primary, "sentinel config-epoch g 5");
        Shardring ring = rig.serving(settings(sentinel));
        RedisServer replica = rig.own(RedisServer.start("--replicaof", "127.0.0.1", "" + primary.port()));
        patiently().until(() -> primary.info("connected_slaves").equals("1"));

        watchAfresh(sentinel, primary);
        patiently().until(() -> ring.status().nodes().get(0).members().size() == 2);
        replica.direct().replicaofNoOne();
        watchAfresh(sentinel, replica);

        patiently()
                .until(() ->
                        connections(primary).isEmpty() && !connections(replica).isEmpty());
    }

    /** No event announces this change, as none does between a promotion and the end of its failover. */
    @Test
    void aReplacedPrimaryThatTakesConnectionsAgainIsNotUsed() {
        RedisServer old = rig.own(RedisServer.start());
        RedisServer sentinel = sentinel("g", old);
        Shardring ring = rig.serving(settings(sentinel).timeout(Duration.ofMinutes(1)));

        watchAfresh(sentinel, primary);
        old.direct().clientKill(KillArgs.Builder.typeNormal().skipme());
        awaitServing(ring);

        assertWritesReachThePrimary(ring);
    }

    private static void watchAfresh(RedisServer sentinel, RedisServer watched) {
        SentinelGroup.tell(sentinel, "REMOVE", "g");
        SentinelGroup.tell(sentinel, "MONITOR", "g", "127.0.0.1", "" + watched.port(), "1");
    }

    @Test
    void aGroupThatNoSentinelKnowsIsNamed() {
        Shardring ring = rig.start(settings(sentinel("another", primary)));

        assertDidNotRun("g", () -> ring.connect().sync().get("k"))
                .hasMessageContaining("no Sentinel knows the group \"g\"");
    }

    @Test
    void aReplicaThatTheSentinelsTakeForThePrimaryIsNotUsed() {
        RedisServer replica = rig.own(RedisServer.start("--replicaof", "127.0.0.1", "" + primary.port()));
        Shardring ring = rig.start(settings(sentinel("g", replica)));

        assertDidNotRun("g", () -> ring.connect().sync().get("k")).hasMessageContaining("that is a replica");
    }

    @Test
    void sentinelsHaveTheirOwnPasswordWhichIsNeverPrinted() {
        RedisServer sentinel = sentinel("g", primary, "requirepass hunter2");

        assertWritesReachThePrimary(rig.start(settings(sentinel).sentinelCredentials(null, "hunter2")));
        assertWritesReachThePrimary(rig.start(ShardringSettings.builder()
                .node(group(sentinel).withSentinelCredentials(null, "hunter2"))
                .sentinelCredentials(null, "for other nodes")));
        Shardring wrong = rig.start(settings(sentinel).sentinelCredentials(null, "hunter3"));
        eventually()
                .untilAsserted(
                        () -> assertDidNotRun("g", () -> wrong.connect().sync().get("k"))
                                .hasMessageContainingAll("WRONGPASS", sentinel.address())
                                .hasMessageNotContaining("hunter"));
    }

    @Test
    void theServersPasswordIsNotSentToSentinels() {
        RedisServer guarded = rig.own(RedisServer.start("--requirepass", "hunter2"));
        RedisServer sentinel = sentinel("g", guarded, "sentinel auth-pass g hunter2", "requirepass hunter2");

        Shardring ring = rig.start(settings(sentinel).password("hunter2"));

        eventually()
                .untilAsserted(
                        () -> assertDidNotRun("g", () -> ring.connect().sync().get("k"))
                                .hasMessageContaining("NOAUTH"));
    }

    @Test
    void withEverySentinelDownARunningInstanceKeepsItsPrimaryAndANewOneWaits() {
        RedisServer sentinel = sentinel("g", primary);
        Shardring running = rig.serving(settings(sentinel));

        sentinel.kill();
        primary.direct().clientKill(KillArgs.Builder.typeNormal());
        awaitServing(running);
        Shardring late = rig.start(settings(sentinel));

        assertWritesReachThePrimary(running);
        assertDidNotRun("g", () -> late.connect().sync().get("k")).hasMessageContaining(sentinel.address());
        sentinel.restart();
        awaitServing(late);
        assertWritesReachThePrimary(late);
    }
}
