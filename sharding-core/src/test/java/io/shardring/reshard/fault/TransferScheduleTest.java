package io.shardring.reshard.fault;

import static io.shardring.reshard.fault.Schedule.FIRST_VALUE;
import static io.shardring.reshard.fault.Schedule.PATIENCE;
import static io.shardring.reshard.fault.Schedule.firstReply;
import static io.shardring.reshard.fault.Schedule.lift;
import static io.shardring.reshard.fault.Schedule.reply;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.KeyScanCursor;
import io.lettuce.core.KillArgs;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.shardring.error.ReshardRefusedException;
import io.shardring.error.ShardringException;
import io.shardring.reshard.ReshardRequest;
import io.shardring.ring.OwnKeys;
import io.shardring.settings.NodeSettings;
import io.shardring.testing.Fault;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Relay;
import io.shardring.testing.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Orders of events that would break a simpler transfer. The key moves from a to b, and x is slow in moving it. */
class TransferScheduleTest {
    @AutoClose
    private final Schedule play = new Schedule();

    private final RelayedNodes nodes = play.nodes;
    private final String key = play.key;

    /** A read by a new instance, which stands at one step of moving the key until it is let go. */
    private record Stalled(Fault fault, RedisFuture<String> read) {
        String resume() {
            fault.lift();
            return reply(read);
        }
    }

    private Stalled stall(String instance, Fault fault) {
        RedisFuture<String> read = play.instance(instance).connect().async().get(key);
        return new Stalled(fault.awaitHit(), read);
    }

    private Stalled stallImport() {
        return stall("x", play.hold("x", Steps.IMPORT, "b"));
    }

    @Test
    void aLateImportDoesNotBringBackADeletedKey() {
        play.beginPaused("b");
        Stalled x = stallImport();
        assertThat(play.redis.del(key)).isOne();

        assertThat(x.resume()).isNull();
        play.assertKeyIsGone();
    }

    @Test
    void aLateImportDoesNotReplaceANewerValue() {
        play.beginPaused("b");
        Stalled x = stallImport();
        play.redis.incr(key);

        assertThat(x.resume()).isEqualTo("42");
        play.assertKeyIsOnlyOn("b", "42");
    }

    @Test
    void anImportThatArrivesAfterItsSenderGaveUpDoesNotBringBackADeletedKey() {
        play.beginPaused("b");
        Fault late = play.hold("x", Steps.IMPORT, "b");
        RedisFuture<String> read =
                play.instance("x", Duration.ofSeconds(3)).connect().async().get(key);
        late.awaitHit();
        List<Long> connections = play.connections("x", "b");
        assertThat(read.toCompletableFuture()).failsWithin(PATIENCE);
        eventually().until(() -> play.connections("x", "b").size() > connections.size());
        assertThat(play.redis.del(key)).isOne();
        play.deliver(late, "b", connections);

        play.assertKeyIsGone();
    }

    @Test
    void aDeleteThatFindsNothingAfterAnEvictionStillStopsALateImport() {
        play.beginPaused("b");
        Stalled x = stallImport();
        nodes.direct("a").del(key);
        assertThat(play.redis.del(key)).isZero();

        assertThat(x.resume()).isNull();
        play.assertKeyIsGone();
    }

    @Test
    void aLateImportCannotUseSomeoneElsesNewerClaim() {
        play.beginPaused("b");
        Stalled x = stallImport();
        Fault export = play.hold("y", Steps.EXPORT, "a");
        Stalled y = stall("y", play.hold("y", Steps.CLAIM, "b"));
        assertThat(play.redis.del(key)).isOne();
        y.fault.lift();
        export.awaitHit();
        assertThat(nodes.direct("b").hexists(OwnKeys.CLAIMS.text(), key)).isTrue();

        assertThat(x.resume()).isNull();
        play.assertKeyIsGone();
    }

    @Test
    void aCopyTakenBeforeADeleteCannotBeClaimedAfterIt() {
        play.beginPaused("b");
        Stalled x = stall("x", nodes.relay("a").hold(Traffic.REPLIES.of("x").from(Steps.EXPORT)));
        assertThat(play.redis.del(key)).isOne();

        assertThat(x.resume()).isNull();
        play.assertKeyIsGone();
    }

    @Test
    void aClaimMadeBetweenAnImportAndItsDropEndsBeforeTheFirstCommand() {
        play.beginPaused("b");
        Fault drop = play.hold("user", Steps.DROP, "a");
        RedisFuture<Long> delete = play.user.connect().async().del(key);
        drop.awaitHit();
        Stalled x = stallImport();
        drop.lift();
        assertThat(reply(delete)).isOne();

        assertThat(x.resume()).isNull();
        play.assertKeyIsGone();
    }

    @Test
    void aClaimMadeBetweenAnImportAndItsDropEndsBeforeTheRingIsStable() {
        List<Fault> paused = play.beginPaused("b");
        Fault drop = play.hold("user", Steps.DROP, "a");
        lift(paused);
        drop.awaitHit();
        Stalled x = stallImport();
        drop.lift();
        Schedule.awaitPhase(play.user, "STABLE");
        assertThat(play.redis.del(key)).isOne();

        assertThat(x.resume()).isNull();
        play.assertKeyIsGone();
    }

    @Test
    void theSourceKeepsAKeyUntilAnImportIsAccepted() {
        play.beginPaused("b");
        Stalled x = stallImport();
        play.assertHolders("a");
        nodes.direct("b").del(OwnKeys.CLAIMS.text());

        assertThat(x.resume()).isEqualTo(FIRST_VALUE);
        play.assertKeyIsOnlyOn("b", FIRST_VALUE);
    }

    @Test
    void theSourceKeepsAKeyUntilTheDestinationsReplicaHasIt() {
        play.beginPaused("b");
        StatefulRedisConnection<String, String> x =
                play.instance("x", Duration.ofSeconds(4)).connect();
        try (Relay replication = Relay.to(nodes.server("b"));
                RedisServer replica = RedisServer.start("--replicaof", "127.0.0.1", "" + replication.port())) {
            eventually().until(() -> nodes.direct("b").info("replication").contains("state=online"));
            Fault lagging = replication.hold(Traffic.REPLIES);

            // The second try finds the key on both nodes, and must wait just the same.
            for (int tries = 0; tries < 2; tries++) {
                assertThat(x.async().get(key).toCompletableFuture())
                        .failsWithin(PATIENCE)
                        .withThrowableThat()
                        .withCauseInstanceOf(ShardringException.class);
                play.assertHolders("a", "b");
            }
            lagging.lift();

            assertThat(firstReply(() -> x.sync().get(key))).isEqualTo(FIRST_VALUE);
            assertThat(replica.direct().get(key)).isEqualTo(FIRST_VALUE);
            play.assertHolders("b");
        }
    }

    @Test
    void theSourceKeepsAKeyWhoseDestinationLostItBeforeTheReplicaWasAsked() {
        play.beginPaused("b");
        RedisAsyncCommands<String, String> x = play.instance("x").connect().async();
        try (RedisServer replica = RedisServer.start(
                "--replicaof", "127.0.0.1", "" + nodes.server("b").port())) {
            eventually().until(() -> nodes.direct("b").info("replication").contains("state=online"));
            long shared = play.connections("x", "b").get(0);
            Fault dialling = play.hold("x", Steps.LOGIN, "b");
            RedisFuture<String> read = x.get(key);
            dialling.awaitHit();
            play.assertHolders("a", "b");
            // To the instance this is a failover: its connection breaks, and the next one finds a server without the
            // key.
            nodes.direct("b").del(key);
            nodes.direct("b").clientKill(KillArgs.Builder.id(shared));
            dialling.lift();

            assertThat(read.toCompletableFuture().exceptionally(cutOff -> FIRST_VALUE))
                    .succeedsWithin(PATIENCE)
                    .isEqualTo(FIRST_VALUE);
            assertThat(play.redis.get(key)).isEqualTo(FIRST_VALUE);
            assertThat(replica.direct().get(key)).isEqualTo(FIRST_VALUE);
        }
    }

    @Test
    void aServerThatIsListedUnderTwoNamesIsRefused() {
        NodeSettings twin = NodeSettings.of(nodes.server("c").address()).named("twin");
        List<NodeSettings> layout = new ArrayList<>(nodes.settings("abc"));
        layout.add(twin);
        assertThatThrownBy(() -> play.user.resharding().reshard(ReshardRequest.to(layout)))
                .isInstanceOf(ReshardRefusedException.class)
                .hasMessageContaining("are one server");

        NodeSettings renamed = NodeSettings.of(nodes.server("a").address()).named("twin");
        assertThatThrownBy(() -> play.user.resharding().reshard(ReshardRequest.to(List.of(renamed))))
                .isInstanceOf(ReshardRefusedException.class)
                .hasMessageContaining("are one server");
        play.assertKeyIsOnlyOn("a", FIRST_VALUE);
    }

    @Test
    void aSlowTransferAddsNothingToAKeysLife() {
        play.redis.expire(key, 1000);
        play.beginPaused("b");
        Stalled x = stallImport();
        long whenCopied = nodes.direct("a").pttl(key);
        long later = eventually().until(() -> nodes.direct("a").pttl(key), left -> left < whenCopied - 500);

        assertThat(x.resume()).isEqualTo(FIRST_VALUE);
        // Redis 6.2 cannot tell a deadline exactly.
        assertThat(nodes.direct("b").pttl(key)).isBetween(900_000L, later + 2);
    }

    @Test
    void listenersSeeNoDeletionOfAKeyThatMoves() {
        List<String> events = new CopyOnWriteArrayList<>();
        nodes.direct("a").configSet("notify-keyspace-events", "KA");
        try (StatefulRedisPubSubConnection<String, String> listener =
                nodes.server("a").connectPubSub()) {
            listener.addListener(new RedisPubSubAdapter<>() {
                @Override
                public void message(String channel, String event) {
                    events.add(event);
                }
            });
            listener.sync().subscribe("__keyspace@0__:" + key);
            play.reshard("b");
            listener.sync().ping();
        }

        assertThat(events).containsExactly("rename_from");
    }

    @Test
    void aScanFindsAKeyThatMovesToANodeItHasPassed() {
        String behind = play.keyOn("b");
        play.redis.set(behind, "v");
        play.beginPaused("a");
        KeyScanCursor<String> page = play.redis.scan();
        List<String> found = new ArrayList<>(page.getKeys());
        assertThat(found).containsExactly(key);
        play.redis.get(behind);
        assertThat(nodes.holders(behind)).containsExactly("a");
        while (!page.isFinished()) {
            page = play.redis.scan(page);
            found.addAll(page.getKeys());
        }

        assertThat(found).containsOnly(key, behind);
    }

    @Test
    void pipelinedReadsOfAKeyThatMustMoveFirstKeepTheirOrder() {
        play.beginPaused("b");
        RedisAsyncCommands<String, String> x = play.instance("x").connect().async();
        StringBuffer sent = new StringBuffer();
        nodes.relay("b").rewrite(Traffic.REQUESTS.of("x"), bytes -> {
            sent.append(bytes);
            return bytes;
        });
        Fault slow = play.hold("x", Steps.DROP, "a");
        List<RedisFuture<?>> reads = List.of(x.strlen(key), x.getrange(key, 0, 1), x.bitcount(key));
        slow.awaitHit().lift();
        reads.forEach(Schedule::reply);

        assertThat(sent).containsSubsequence("STRLEN", "GETRANGE", "BITCOUNT");
    }
}
