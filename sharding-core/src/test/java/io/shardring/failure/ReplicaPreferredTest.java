package io.shardring.failure;

import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.keysOn;
import static io.shardring.failure.Rings.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.protocol.CommandType;
import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ReadFrom;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.SentinelGroup;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each member of the group is given another value for one key, so that a read shows who answered it. */
@Tag("servers")
class ReplicaPreferredTest {
    @AutoClose
    private static final SentinelGroup GROUP = SentinelGroup.start("g", 2, 1);

    private static final List<RedisServer> REPLICAS = GROUP.members().subList(1, 3);
    private static final Set<String> BY_PRIMARY = Set.of("primary"), BY_REPLICAS = Set.of("replica 0", "replica 1");
    private static final AtomicInteger DATABASES = new AtomicInteger();

    @AutoClose
    private final Rig rig = new Rig();

    private final int database = DATABASES.getAndIncrement();

    private ShardringSettings.Builder settings() {
        return ShardringSettings.builder().nodes(GROUP.url()).database(database).readFrom(ReadFrom.REPLICA_PREFERRED);
    }

    private void label(Shardring ring, String key) {
        RedisCommands<String, String> redis = ring.connect().sync();
        redis.set(key, "primary");
        for (RedisServer replica : REPLICAS) {
            try (StatefulRedisConnection<String, String> connection = replica.connect(StringCodec.UTF8)) {
                RedisCommands<String, String> direct = connection.sync();
                direct.select(database);
                patiently().until(() -> "primary".equals(direct.get(key)));
                direct.configSet("replica-read-only", "no");
                direct.set(key, "replica " + REPLICAS.indexOf(replica));
            }
        }
    }

    private static Set<String> answers(Supplier<String> read) {
        return Stream.generate(read).limit(10).collect(Collectors.toSet());
    }

    /** Returns a connection on which both replicas answer for the key. */
    private RedisCommands<String, String> readingReplicas(Shardring ring, String key) {
        label(ring, key);
        RedisCommands<String, String> redis = ring.connect().sync();
        patiently().until(() -> answers(() -> redis.get(key)), BY_REPLICAS::equals);
        return redis;
    }

    @Test
    void readsAreSpreadOverTheReplicasOnlyIfTheSettingsAskForIt() {
        RedisCommands<String, String> spreading = readingReplicas(rig.serving(settings()), "k");
        RedisCommands<String, String> plain =
                rig.serving(settings().readFrom(ReadFrom.PRIMARY)).connect().sync();

        assertThat(answers(() -> spreading.mget("k", "other").get(0).getValue()))
                .isEqualTo(BY_REPLICAS);
        assertThat(answers(() -> plain.get("k"))).isEqualTo(BY_PRIMARY);
    }

    @Test
    void scriptsTransactionsAndReadsUnderAWatchUseThePrimary() {
        RedisCommands<String, String> redis = readingReplicas(rig.serving(settings()), "k");

        assertThat(answers(() -> redis.eval("return redis.call('GET', KEYS[1])", ScriptOutputType.VALUE, "k")))
                .isEqualTo(BY_PRIMARY);
        redis.watch("k");
        assertThat(answers(() -> redis.get("k"))).isEqualTo(BY_PRIMARY);
        redis.multi();
        redis.get("k");
        assertThat(redis.exec()).containsExactly("primary");
        assertThat(answers(() -> redis.get("k"))).isEqualTo(BY_REPLICAS);
    }

    @Test
    void aReadThatAReplicaRejectsGoesToThePrimary() {
        RedisCommands<String, String> redis = readingReplicas(rig.serving(settings()), "k");

        setUser(AclSetuserArgs.Builder.removeCommand(CommandType.GET));
        try {
            assertThat(answers(() -> redis.get("k"))).isEqualTo(BY_PRIMARY);
        } finally {
            setUser(AclSetuserArgs.Builder.allCommands());
        }
    }

    private static void setUser(AclSetuserArgs change) {
        REPLICAS.forEach(replica -> replica.direct().aclSetuser("default", change));
    }

    @Test
    void noReadFailsWhenTheReplicasFreezeAndTheyAreUsedAgainAfterwards() {
        RedisCommands<String, String> redis =
                readingReplicas(rig.serving(settings().timeout(Duration.ofSeconds(3))), "k");

        REPLICAS.forEach(RedisServer::freeze);
        try {
            assertThat(answers(() -> redis.get("k"))).isEqualTo(BY_PRIMARY);
        } finally {
            REPLICAS.forEach(RedisServer::thaw);
        }

        patiently().until(() -> answers(() -> redis.get("k")), BY_REPLICAS::equals);
    }

    @Test
    void aMovingKeyIsNeverReadFromAReplica() {
        NodeSettings plain =
                NodeSettings.of(rig.own(RedisServer.start()).address()).named("plain");
        Shardring ring = rig.serving(settings().node(plain).reshard(ReshardSettings.DEFAULTS.withKeysPerSecond(1)));
        String staying = keyOn(ring, "g");
        List<String> leaving = keysOn(ring, "plain", 500);
        RedisCommands<String, String> redis = readingReplicas(ring, staying);
        redis.mset(leaving.stream().collect(Collectors.toMap(key -> key, key -> "unmoved")));

        ring.resharding().reshard(ReshardRequest.to(GROUP.url()));
        ring.resharding().pause();
        String moved = leaving.get(0);
        label(ring, moved);

        assertThat(leaving.subList(1, 20)).allMatch(key -> "unmoved".equals(redis.get(key)));
        assertThat(answers(() -> redis.get(moved))).isEqualTo(BY_PRIMARY);
        assertThat(answers(() -> redis.mget(moved, staying).get(0).getValue())).isEqualTo(BY_PRIMARY);
        assertThat(answers(() -> redis.get(staying))).isEqualTo(BY_REPLICAS);
    }

    @Test
    void theStatusShowsEachMemberAndTheReplicasLag() {
        Shardring ring = rig.serving(settings());

        List<RingStatus.MemberStatus> members = ring.status().nodes().get(0).members();

        assertThat(members)
                .extracting(RingStatus.MemberStatus::address)
                .containsExactlyInAnyOrderElementsOf(
                        GROUP.members().stream().map(RedisServer::address).toList());
        assertThat(members)
                .filteredOn(member -> member.role().equals("replica"))
                .hasSize(2)
                .allSatisfy(replica -> assertThat(replica.lagBytes()).isNotNegative());
    }
}
