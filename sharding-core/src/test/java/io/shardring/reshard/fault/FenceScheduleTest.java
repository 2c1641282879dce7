package io.shardring.reshard.fault;

import static io.shardring.reshard.fault.Schedule.FIRST_VALUE;
import static io.shardring.reshard.fault.Schedule.PATIENCE;
import static io.shardring.reshard.fault.Schedule.firstReply;
import static io.shardring.reshard.fault.Schedule.lift;
import static io.shardring.reshard.fault.Schedule.reply;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.FlushMode;
import io.lettuce.core.FunctionRestoreMode;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.StatefulRedisConnection;
import io.shardring.Shardring;
import io.shardring.error.NodeUnavailableException;
import io.shardring.ring.OwnKeys;
import io.shardring.testing.Fault;
import io.shardring.testing.Programs;
import io.shardring.testing.Traffic;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Orders of events that would get past a simpler fence. The key moves from a to b, and x is the instance in trouble. */
class FenceScheduleTest {
    private static final String RECORD = OwnKeys.RECORD.text();

    @AutoClose
    private final Schedule play = new Schedule();

    private final RelayedNodes nodes = play.nodes;
    private final String key = play.key;
    private final Shardring instance = play.instance("x");
    private final StatefulRedisConnection<String, String> x = instance.connect();

    @Test
    void anInstanceThatWakesAfterTheMoveCannotWriteToTheOldNode() {
        List<Fault> frozen = play.freeze("x");
        RedisFuture<String> late = x.async().set(key, "late");
        play.reshard("b");
        lift(frozen);

        assertThat(late.toCompletableFuture()).failsWithin(PATIENCE);
        assertThat(firstReply(() -> x.sync().get(key))).isEqualTo(FIRST_VALUE);
        play.assertKeyIsOnlyOn("b", FIRST_VALUE);
    }

    @Test
    void aConnectionThatHasJustReadTheOldRecordIsFencedToo() {
        blindToNodeB();
        Fault stale = nodes.relay("a").hold(Traffic.REPLIES.of("x").from(Steps.READ_RECORD));
        nodes.relay("a").cut(Traffic.ALL.of("x"));
        stale.awaitHit();
        play.reshard("b");
        stale.lift();

        assertNeverReadsTheOldNode();
    }

    @Test
    void aCommandRoutedBeforeAReconnectIsRoutedAgain() {
        blindToNodeB();
        Fault dialling = play.hold("x", Steps.LOGIN, "a");
        nodes.relay("a").cut(Traffic.ALL.of("x"));
        dialling.awaitHit();
        RedisFuture<Long> waiting = x.async().incr(key);
        play.reshard("b");
        dialling.lift();

        assertThat(waiting.toCompletableFuture())
                .failsWithin(PATIENCE)
                .withThrowableThat()
                .havingCause()
                .isInstanceOfSatisfying(NodeUnavailableException.class, down -> {
                    assertThat(down.node()).isEqualTo("b");
                    assertThat(down.mayHaveRun()).isFalse();
                });
        play.assertKeyIsOnlyOn("b", FIRST_VALUE);
    }

    @Test
    void aCommandWhoseReplyWasLostIsNotSentAgain() {
        Fault lost = nodes.relay("a").refuse(Traffic.REPLIES.of("x").from("INCR"));
        RedisFuture<Long> once = x.async().incr(key);
        assertThat(once.toCompletableFuture()).failsWithin(PATIENCE);
        eventually().until(() -> play.redis.get(key).equals("42"));
        lost.lift();
        play.reshard("b");

        assertThat(firstReply(() -> x.sync().get(key))).isEqualTo("42");
        play.assertKeyIsOnlyOn("b", "42");
    }

    @Test
    void anInstanceThatIsStillPreparingHoldsCommandsOnMovingKeys() {
        String staying = play.keyOn("b");
        String afterAcknowledging = "ring:0:" + (nodes.recorded().epoch() + 1) + ":";
        List<Fault> behind = nodes.everywhere(
                relay -> relay.rewrite(Traffic.REQUESTS.of("x").from(afterAcknowledging), Steps::withoutPolls));
        play.beginPaused("b");
        assertThat(play.redis.incr(key)).isEqualTo(42);

        RedisFuture<Long> held = x.async().incr(key);
        assertThat(firstReply(() -> x.sync().incr(staying))).isPositive();
        lift(behind);

        assertThat(reply(held)).isEqualTo(43);
        play.assertKeyIsOnlyOn("b", "43");
    }

    @Test
    void aFencedInstanceDoesNotServeFromANodeThatHasLostTheRecord() {
        needBackups();
        List<Fault> frozen = play.freeze("x");
        play.reshard("b");
        eventually().until(() -> nodes.direct("a").hget(RECORD, "record").contains("phase=STABLE"));
        nodes.direct("a").functionFlush(FlushMode.SYNC);
        nodes.direct("a").del(RECORD);
        Fault unreachable = nodes.relay("b").refuse(Traffic.ALL.of("x"));
        Fault repairing = nodes.relay("a").watch(Traffic.REQUESTS.of("x").from(Steps.LIST_CLIENTS));
        lift(frozen);
        repairing.awaitHit();

        assertThatThrownBy(() -> x.sync().incr(key)).isInstanceOf(NodeUnavailableException.class);
        unreachable.lift();
        assertThat(firstReply(() -> x.sync().get(key))).isEqualTo(FIRST_VALUE);
        play.assertKeyIsOnlyOn("b", FIRST_VALUE);
    }

    @Test
    void aRepairDoesNotTrustACopyThatIsOlderThanAConnectionsName() {
        needBackups();
        byte[] oldBackup = nodes.direct("a").functionDump();
        blindToNodeB();
        Fault away = nodes.relay("a").refuse(Traffic.ALL.of("x"));
        play.beginPaused("b");
        play.redis.get(key);
        // The user keeps its connection to a, and with it the epoch in its name, but repairs nothing.
        play.hold("user", Steps.POLL, "a").awaitHit();
        nodes.direct("a").functionRestore(oldBackup, FunctionRestoreMode.FLUSH);
        nodes.direct("a").del(RECORD);
        away.lift();

        eventually()
                .untilAsserted(() ->
                        assertThatThrownBy(() -> x.sync().get(key)).hasMessageContaining("lost the ring's record"));
        assertThat(nodes.direct("a").exists(RECORD)).isZero();
    }

    @Test
    void aConnectionThatReadAnOldRecordDuringTheFenceIsCaughtByItsSecondLook() {
        Map<String, String> oldRecord = nodes.direct("a").hgetall(RECORD);
        blindToNodeB();
        play.stopPolls("user");
        Fault away = nodes.relay("a").refuse(Traffic.ALL.of("x"));
        Fault firstLook =
                nodes.relay("a").hold(Traffic.REPLIES.named("ring:.*:user").from(Steps.LIST_CLIENTS));
        CompletableFuture<?> move = CompletableFuture.runAsync(() -> play.reshard("b"));
        firstLook.awaitHit();
        // This is what a slow repair leaves after an eviction.
        nodes.direct("a").hset(RECORD, oldRecord);
        away.lift();
        assertThat(firstReply(() -> x.sync().get(key))).isEqualTo(FIRST_VALUE);
        firstLook.lift();
        move.join();

        assertNeverReadsTheOldNode();
    }

    @Test
    void aMoverThatWakesAfterTheKeyHasComeBackCannotDropIt() {
        List<Fault> paused = play.beginPaused("b");
        Fault drop = play.hold("x", Steps.DROP, "a");
        RedisFuture<String> moving = x.async().get(key);
        drop.awaitHit();
        lift(paused);
        Schedule.awaitPhase(play.user, "STABLE");
        play.reshard("ab");
        drop.lift();

        assertThat(moving.toCompletableFuture().exceptionally(cutOff -> FIRST_VALUE))
                .succeedsWithin(PATIENCE)
                .isEqualTo(FIRST_VALUE);
        play.assertKeyIsOnlyOn("a", FIRST_VALUE);
    }

    @Test
    void anInstanceThatSleptWhileANameMovedToAnotherServerFollowsIt() {
        List<Fault> paused = play.beginPaused("b");
        Schedule.awaitPhase(instance, "MOVING");
        List<Fault> frozen = play.freeze("x");
        lift(paused);
        Schedule.awaitPhase(play.user, "STABLE");
        play.reshard(
                List.of(nodes.settings("b").get(0), nodes.settings("c").get(0).named("a")));
        Fault awake = nodes.relay("b")
                .watch(Traffic.REQUESTS
                        .of("x")
                        .from("ring:0:" + nodes.recorded().epoch()));
        // The old server's connection stays held, so that its poll cannot warn the instance first.
        play.stopPolls("x");
        lift(frozen.subList(1, 3));
        awake.awaitHit();
        RedisFuture<Long> write = x.async().incr(key);
        lift(frozen);

        assertThat(reply(write)).isEqualTo(42);
        play.assertKeyIsOnlyOn("c", "42");
    }

    /** Leaves x no way to learn of a move but a new connection to a. */
    private void blindToNodeB() {
        play.stopPolls("x");
        nodes.relay("b").refuse(Traffic.ALL.of("x"));
    }

    /** The key is on b, which x cannot reach. So any reply would have come from a. */
    private void assertNeverReadsTheOldNode() {
        eventually()
                .untilAsserted(() -> assertThat(x.async()
                                .get(key)
                                .toCompletableFuture()
                                .handle((value, failure) -> {
                                    assertThat(failure)
                                            .as("a failure, and not the reply " + value)
                                            .isNotNull();
                                    return failure.getMessage();
                                })
                                .join())
                        .startsWith("Node \"b\""));
        play.assertKeyIsOnlyOn("b", FIRST_VALUE);
    }

    private void needBackups() {
        Programs.assumeAvailable(nodes.server("a").majorVersion() >= 7, "The record's backup needs Redis 7");
    }
}
