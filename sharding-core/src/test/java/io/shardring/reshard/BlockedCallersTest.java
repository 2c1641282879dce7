package io.shardring.reshard;

import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.finish;
import static io.shardring.testing.Site.movingTag;
import static io.shardring.testing.TestRing.eventually;
import static io.shardring.testing.TestRing.inParallel;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.Consumer;
import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.testing.Site;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that wait in Redis while their key changes node, with and without {@code CLIENT UNBLOCK}. */
@Tag("servers")
class BlockedCallersTest {
    private static final String KEY = movingTag("ab", "abc");

    @RegisterExtension
    final Site site = new Site("--hz", "500");

    private Shardring ring;
    private RedisCommands<String, String> redis;

    private void start(boolean mayUnblock) {
        site.addUser("abc", "app", mayUnblock ? "+@all" : "+@all -client +client|setname +client|list +client|kill");
        ring = fill(site.start(site.settingsAs("app", "ab").reshard(Site.SLOW)));
        redis = ring.connect().sync();
    }

    private void awaitBlocked(String node, int callers) {
        eventually().until(() -> site.server(node).info("blocked_clients").equals("" + callers));
    }

    private static List<String> bodies(RedisFuture<List<StreamMessage<String, String>>> read) {
        return read.toCompletableFuture().join().stream()
                .map(message -> message.getBody().get("body"))
                .toList();
    }

    private RedisFuture<List<StreamMessage<String, String>>> readNew(String stream) {
        return ring.connect().async().xread(XReadArgs.Builder.block(0), XReadArgs.StreamOffset.latest(stream));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void blockedCallsOutlastAMoveAndItsReversal(boolean mayUnblock) {
        start(mayUnblock);
        String source = ring.locate(KEY).node();
        redis.xadd(KEY + "stream", "body", "old");
        redis.xgroupCreate(XReadArgs.StreamOffset.latest(KEY + "stream"), "group");
        RedisFuture<KeyValue<String, String>> pop = ring.connect().async().blpop(0, KEY + "list");
        RedisFuture<List<StreamMessage<String, String>>> read = readNew(KEY + "stream");
        RedisFuture<List<StreamMessage<String, String>>> groupRead = ring.connect()
                .async()
                .xreadgroup(
                        Consumer.from("group", "me"),
                        XReadArgs.Builder.block(0),
                        XReadArgs.StreamOffset.lastConsumed(KEY + "stream"));
        awaitBlocked(source, 3);

        site.hold(ring, "abc");
        awaitBlocked("c", 3);
        ring.resharding().reverse();
        finish(ring);

        redis.rpush(KEY + "list", "job");
        redis.xadd(KEY + "stream", "body", "new");
        assertThat(pop.toCompletableFuture().join().getValue()).isEqualTo("job");
        assertThat(bodies(read)).containsExactly("new");
        assertThat(bodies(groupRead)).containsExactly("new");
        site.assertIntact(ring);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReaderOfNewEntriesGetsOneThatIsAddedAsTheMoveStarts(boolean mayUnblock) {
        start(mayUnblock);
        redis.xadd(KEY + "old", "body", "old");
        List<RedisFuture<List<StreamMessage<String, String>>>> reads =
                List.of(readNew(KEY + "old"), readNew(KEY + "absent"));
        awaitBlocked(ring.locate(KEY).node(), 2);
        RedisCommands<String, String> writer =
                site.start(site.settings("ab").reshard(Site.SLOW)).connect().sync();

        inParallel(() -> ring.resharding().reshard(site.to("abc")), () -> {
            eventually().until(() -> site.direct("c").keys("__ring__:record").size() == 1);
            writer.xadd(KEY + "old", "body", "new");
            return writer.xadd(KEY + "absent", "body", "new");
        });

        assertThat(reads).allSatisfy(read -> {
            assertThat(read.toCompletableFuture()).succeedsWithin(Duration.ofSeconds(20));
            assertThat(bodies(read)).containsExactly("new");
        });
    }

    @Test
    void aWaitThatSpansAMoveStillEndsAndNotEarly() {
        start(true);
        long started = System.nanoTime();
        RedisFuture<KeyValue<String, String>> pop = ring.connect().async().blpop(1, KEY);

        site.hold(ring, "abc");

        assertThat(pop.toCompletableFuture().join()).isNull();
        assertThat(Duration.ofNanos(System.nanoTime() - started)).isGreaterThan(Duration.ofMillis(990));
    }
}
