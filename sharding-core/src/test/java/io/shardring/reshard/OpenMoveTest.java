package io.shardring.reshard;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.filledKeys;
import static io.shardring.testing.Site.finish;
import static io.shardring.testing.Site.movingTag;
import static io.shardring.testing.Site.owners;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.Consumer;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SortArgs;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.CommandRefusedException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Site;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Commands on keys that are still on their source, in a move that is paused. */
class OpenMoveTest {
    private static final String TAG = movingTag("ab", "abc");
    private static final String READ_UNDECLARED = "return redis.call('GET', KEYS[1] .. 'undeclared')";

    @RegisterExtension
    final Site site = new Site();

    private Shardring ring;
    private RedisCommands<String, String> redis;

    @BeforeEach
    void startARing() {
        ring = site.startSlow("ab");
        redis = ring.connect().sync();
    }

    @AfterEach
    void theMoveCanFinish() {
        if (ring.resharding().status() != null) {
            finish(ring);
        }
        site.assertIntact(ring);
    }

    @Test
    void aScriptFindsItsDeclaredKeysAndIsKnownByItsHashOnTheNewNode() {
        redis.mset(Map.of(TAG + "x", "1", TAG + "y", "2"));
        String hash = redis.scriptLoad("return redis.call('GET', KEYS[1]) + redis.call('GET', KEYS[2])");
        site.hold(ring, "abc");

        assertThat(redis.<Long>evalsha(hash, ScriptOutputType.INTEGER, TAG + "x", TAG + "y"))
                .isEqualTo(3);
    }

    @Test
    void withSettleTagsAScriptFindsKeysThatItDoesNotDeclare() {
        String odd = IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> "{[*\\é" + i + "}")
                .filter(tag -> owners("abc").apply(tag).equals("c"))
                .findFirst()
                .orElseThrow();
        redis.mset(Map.of(TAG + "undeclared", "plain", odd + "undeclared", "odd"));
        RedisCommands<String, String> settling = site.start(site.settings("ab").reshard(Site.SLOW.withSettleTags(true)))
                .connect()
                .sync();
        site.hold(ring, "abc");

        assertThat(settling.<String>eval(READ_UNDECLARED, ScriptOutputType.VALUE, TAG))
                .isEqualTo("plain");
        settling.multi();
        settling.eval(READ_UNDECLARED, ScriptOutputType.VALUE, odd);
        assertThat(settling.exec()).containsExactly("odd");
    }

    @Test
    @Tag("servers")
    void sortFindsTheKeysThatItsPatternsName() {
        redis.rpush(TAG + "ids", "1", "2");
        redis.mset(Map.of(TAG + "rank1", "9", TAG + "rank2", "3", TAG + "name1", "ann", TAG + "name2", "bob"));
        site.hold(ring, "abc");

        assertThat(redis.sort(TAG + "ids", SortArgs.Builder.by(TAG + "rank*").get(TAG + "name*")))
                .containsExactly("bob", "ann");
    }

    @Test
    void aTransactionThatIsOpenWhenTheMoveStartsRunsOnTheDestination() {
        redis.set(TAG + "x", "41");
        redis.multi();
        redis.incr(TAG + "x");

        site.hold(ring, "abc");

        redis.get(TAG + "x");
        assertThat(redis.exec()).containsExactly(42L, "42");
    }

    @Test
    void aWatchFromBeforeTheMoveConflicts() {
        redis.watch(TAG);

        site.hold(ring, "abc");

        assertThat(transactionRuns()).isFalse();
        assertThat(redis.get(TAG)).isNull();
    }

    @Test
    void aWatchDuringTheMoveConflictsOnlyWithAWrite() {
        redis.mset(Map.of(TAG, "1", TAG + "other", "1"));
        site.hold(ring, "abc");

        redis.watch(TAG);
        assertThat(transactionRuns()).isTrue();

        redis.watch(TAG + "other");
        ring.connect().sync().incr(TAG + "other");
        assertThat(transactionRuns()).isFalse();
        assertThat(redis.get(TAG)).isEqualTo("2");
    }

    private boolean transactionRuns() {
        redis.multi();
        redis.incr(TAG);
        return !redis.exec().wasDiscarded();
    }

    @Test
    @Tag("servers")
    void aConsumerGroupKeepsItsPlaceAndItsPendingEntries() {
        Consumer<String> me = Consumer.from("group", "me");
        String first = redis.xadd(TAG, "n", "1");
        String second = redis.xadd(TAG, "n", "2");
        redis.xgroupCreate(XReadArgs.StreamOffset.from(TAG, "0"), "group");
        redis.xreadgroup(me, XReadArgs.Builder.count(1), XReadArgs.StreamOffset.lastConsumed(TAG));
        site.hold(ring, "abc");

        assertThat(redis.xreadgroup(me, XReadArgs.StreamOffset.lastConsumed(TAG)))
                .extracting(StreamMessage::getId)
                .containsExactly(second);
        assertThat(redis.xack(TAG, "group", first, second)).isEqualTo(2);
    }

    @Test
    void flushesAreRefused() {
        site.hold(ring, "abc");

        assertThatThrownBy(redis::flushdb)
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContaining("moving");
        assertThatThrownBy(redis::flushall).isInstanceOf(CommandRefusedException.class);
    }

    @Test
    void aScanThatStartedBeforeTheMoveMissesNothing() {
        ScanIterator<String> scan = ScanIterator.scan(redis, ScanArgs.Builder.limit(100));
        Set<String> seen = new HashSet<>();
        Stream.generate(scan::next).limit(2000).forEach(seen::add);

        site.hold(ring, "abc");
        Stream.generate(scan::next).limit(500).forEach(seen::add);
        assertFilled(ring);
        scan.forEachRemaining(seen::add);

        assertThat(seen).isEqualTo(Set.copyOf(filledKeys()));
    }

    @Test
    void aCallOnAMovingKeyFailsWhileItsSourceIsDown() {
        redis.set(TAG, "kept");
        RedisServer source = site.server(ring.locate(TAG).node());
        site.hold(ring, "abc");
        source.direct().save();

        source.kill();

        assertThatThrownBy(() -> redis.setnx(TAG, "guessed")).isInstanceOf(NodeUnavailableException.class);
        source.restart();
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(redis.get(TAG)).isEqualTo("kept"));
        eventually().ignoreExceptions().untilAsserted(redis::dbsize);
    }
}
