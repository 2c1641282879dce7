package io.shardring.reshard;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitMessage;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.filledKeys;
import static io.shardring.testing.Site.finish;
import static io.shardring.testing.Site.movingTag;
import static io.shardring.testing.Site.owners;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.error.ReshardRefusedException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ReshardSettings;
import io.shardring.testing.Fault;
import io.shardring.testing.Relay;
import io.shardring.testing.Site;
import io.shardring.testing.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Watching a move, steering it from any instance, and what happens when it cannot go on. */
class SteeringTest {
    @RegisterExtension
    final Site site = new Site();

    @Test
    void aCappedMoveShowsItsProgressRateAndTimeLeft() {
        int cap = 200;
        Shardring ring = fill(site.start(site.settings("a").reshard(ReshardSettings.DEFAULTS.withKeysPerSecond(cap))));
        long started = System.nanoTime();

        ring.resharding().reshard(site.to("b"));
        ReshardStatus status = eventually().until(ring.resharding()::status, now -> now.keysPerSecond() > 0);

        assertThat(status.state()).isEqualTo(ReshardStatus.State.MOVING);
        assertThat(status.keysMoved() + status.keysLeft()).isEqualTo(Site.KEYS);
        assertThat(status.keysMoved()).isBetween(1L, cap * (System.nanoTime() - started) / 1_000_000_000);
        assertThat(status.secondsLeft()).isCloseTo(status.keysLeft() / status.keysPerSecond(), within(1L));
        assertThat(status.yaml()).contains("revision: 2", "name: 'b'");
    }

    @Test
    void anyInstanceCanPauseAndResume() {
        Shardring ring = site.startSlow("ab");
        Shardring other = site.start(site.settings("ab").reshard(Site.SLOW));
        ring.resharding().reshard(site.to("abc"));

        other.resharding().pause();

        assertThat(ring.resharding().status().state()).isEqualTo(ReshardStatus.State.PAUSED);
        assertThat(ring.resharding().status().secondsLeft()).isNull();
        AtomicLong moved = new AtomicLong(-1);
        eventually().during(Duration.ofMillis(700)).until(() -> {
            long now = site.server("c").keys().size();
            return moved.getAndSet(now) == now;
        });

        other.resharding().resume();

        eventually().until(() -> site.server("c").keys().size() > moved.get());
        finish(other);
        site.assertIntact(other);
    }

    @Test
    void anyInstanceCanReverseAndWritesMadeMeanwhileComeBack() {
        Shardring ring = site.startSlow("ab");
        Shardring other = site.start(site.settings("ab").reshard(Site.SLOW));
        String key = movingTag("ab", "bc");
        site.hold(ring, "bc");
        assertFilled(ring);
        ring.connect().sync().set(key, "written meanwhile");

        other.resharding().reverse();

        assertThat(other.resharding().status().keysLeft()).isPositive();
        finish(other);
        assertThat(other.status().revision()).isEqualTo(3);
        assertThat(other.status().nodes())
                .extracting(RingStatus.NodeStatus::name)
                .containsExactly("a", "b");
        assertThat(other.connect().sync().get(key)).isEqualTo("written meanwhile");
        site.assertIntact(other);
    }

    @Test
    void aReversedRolloutDoesNotStartAgain() {
        fill(site.start("ab")).close();
        Shardring ring = site.start(site.settings("abc").revision(2).reshard(Site.SLOW));
        eventually().until(() -> ring.status().phase().equals("MOVING"));
        assertFilled(ring);

        ring.resharding().reverse();
        finish(ring);

        assertThat(ring.resharding().status()).isNull();
        site.assertIntact(site.start(site.settings("abc").revision(2)));
        assertThat(site.server("c").keys()).isEmpty();
    }

    @Test
    void aStableRingHasNothingToSteer() {
        Resharding resharding = site.start("a").resharding();

        assertThat(List.<Runnable>of(resharding::pause, resharding::resume, resharding::reverse))
                .allSatisfy(steer -> assertThatThrownBy(steer::run)
                        .isInstanceOf(ReshardRefusedException.class)
                        .hasMessageContaining("No keys are moving"));
    }

    @Test
    void aMoveIsCancelledIfAnInstanceCannotReachTheNewNodeAndCanBeAskedForAgain() {
        site.addUser("ab", "app", "+@all");
        Shardring ring = fill(site.start("ab"));
        Shardring lockedOut = site.start(site.settingsAs("app", "ab"));

        assertThatThrownBy(() -> ring.resharding().reshard(site.to("abc")))
                .isInstanceOf(ReshardRefusedException.class)
                // The reason is worded by whichever instance coordinates.
                .hasMessageFindingMatch("cancelled.*(cannot reach a new node|\"c\" is unavailable)");
        awaitRevision(lockedOut, 1);
        site.assertIntact(lockedOut);

        site.addUser("c", "app", "+@all");
        site.reshard(ring, "abc");
        awaitRevision(lockedOut, 2);
        site.assertIntact(lockedOut);
    }

    /** The new node is named so that it is the anchor of the reversal. */
    private Shardring stuckOnAFullNode() {
        Shardring ring = site.startSlow("bc");
        site.hold(ring, "abc");
        ring.connect().sync().exists(filledKeys().subList(0, 300).toArray(String[]::new));
        site.direct("a").configSet("maxmemory", "1");
        ring.resharding().resume();
        assertThatThrownBy(() -> assertFilled(ring)).hasMessageContainingAll("\"a\"", "OOM");
        return ring;
    }

    @Test
    void aFullDestinationIsReportedAndTheMoveGoesOnOnceItHasRoom() {
        Shardring ring = stuckOnAFullNode();
        awaitMessage(ring, "OOM");

        site.direct("a").configSet("maxmemory", "0");

        finish(ring);
        site.assertIntact(ring);
    }

    @Test
    void aMoveToAFullDestinationCanBeReversed() {
        Shardring ring = stuckOnAFullNode();

        ring.resharding().reverse();

        finish(ring);
        site.assertIntact(ring);
        assertThat(site.server("a").keys()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "c"})
    void aMoveGoesOnAfterOneOfItsNodesRestartsEmpty(String node) {
        Shardring ring = site.startSlow("ab");
        site.hold(ring, "abc");

        site.server(node).restart();

        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> ring.connect().sync().dbsize());
        finish(ring);
        assertThat(ring.connect().sync().keys("*"))
                .containsAll(filledKeys().stream()
                        .filter(owners("abc").andThen("b"::equals)::apply)
                        .toList());
        site.assertIntact(fill(ring));
    }

    @Test
    void aMoveGoesOnAfterEveryNodeHasEvictedTheRingsKeys() {
        Shardring ring = site.startSlow("ab");
        site.hold(ring, "abc");

        site.servers()
                .all()
                .forEach(server -> server.direct().del("__ring__:record", "__ring__:control", "__ring__:claims"));

        assertFilled(site.start(site.settings("ab").reshard(Site.SLOW)));
        awaitRevision(ring, 2);
        site.assertIntact(ring);
    }

    @Test
    void theLogShowsProgressAndThenTheSettingsToCommit() {
        Queue<String> lines = new ConcurrentLinkedQueue<>();
        Logger log = Logger.getLogger("io.shardring");
        StreamHandler collector = new StreamHandler() {
            @Override
            public void publish(LogRecord line) {
                lines.add(line.getMessage());
            }
        };
        log.addHandler(collector);
        try {
            Shardring ring = site.startSlow("a");
            ring.resharding().reshard(site.to("b"));
            eventually()
                    .until(() -> lines.stream().anyMatch(line -> line.matches(".*\\d keys moved, about \\d+ left.*")));
            finish(ring);
            eventually()
                    .until(() -> lines.stream()
                            .anyMatch(line -> line.contains("after 3000 keys") && line.contains("name: 'b'")));
        } finally {
            log.removeHandler(collector);
        }
    }

    @Test
    void aUserWhoMayNotWriteIsRefusedWithThePublicException() {
        site.addUser("abc", "reader", "+@read +@connection -@dangerous");
        site.startSlow("ab").resharding().reshard(site.to("abc"));
        Resharding reader =
                site.start(site.settingsAs("reader", "abc").revision(2)).resharding();

        assertThat(List.<Runnable>of(reader::pause, reader::resume, reader::reverse, () -> reader.throttle(1)))
                .allSatisfy(steer -> assertThatThrownBy(steer::run)
                        .isInstanceOf(ReshardRefusedException.class)
                        .hasMessageContaining("NOPERM"));
    }

    @Test
    void aMoveThatHasStartedIsNotReportedAsFailedBecauseItsSizeCannotBeNoted() {
        try (Relay anchor = Relay.to(site.server("a"))) {
            NodeSettings a = NodeSettings.of(anchor.address()).named("a");
            Shardring ring = fill(site.start(site.settings("b").node(a).reshard(Site.SLOW)));
            Fault noNotes = anchor.rewrite(
                    Traffic.REQUESTS,
                    text -> text.replace("'HSET', KEYS[1], unpack(ARGV)", "'NONE', KEYS[1], unpack(ARGV)"));

            ring.resharding()
                    .reshard(ReshardRequest.to(
                            List.of(a, Site.node("b", site.server("b")), Site.node("c", site.server("c")))));
            assertThat(ring.resharding().reverse()).contains("revision: 3");

            noNotes.lift();
            finish(ring);
            assertFilled(ring);
        }
    }
}
