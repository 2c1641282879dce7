package io.shardring.reshard;

import static io.shardring.testing.Invariants.assertEachKeyLivesOnlyOnItsOwner;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.movingTag;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.testing.Site;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a new node gets besides values, and what listeners hear of it. */
@Tag("servers")
class WhatMovesAlongTest {
    private static final String TAG = movingTag("ab", "abc");

    @RegisterExtension
    final Site site = new Site("--hz", "500");

    @Test
    void keysKeepTheirExpiryTimes() {
        Shardring ring = site.start("ab");
        RedisCommands<String, String> redis = ring.connect().sync();
        long deadline = System.currentTimeMillis() + 1_000_000;
        redis.set(TAG + "expiring", "v", SetArgs.Builder.pxAt(deadline));
        redis.set(TAG + "lasting", "v");

        site.reshard(ring, "abc");

        long before = System.currentTimeMillis();
        long left = redis.pttl(TAG + "expiring");
        assertThat(left).isBetween(deadline - System.currentTimeMillis() - 100, deadline - before + 100);
        assertThat(redis.pttl(TAG + "lasting")).isEqualTo(-1);
        assertEachKeyLivesOnlyOnItsOwner(ring, site.servers());
    }

    @Test
    void hashFieldsKeepTheirExpiryTimes() {
        assumeTrue(site.direct("a").commandInfo("HEXPIRE").get(0) != null, "Hash fields that expire");
        Shardring ring = site.start("ab");
        RedisCommands<String, String> redis = ring.connect().sync();
        redis.hset(TAG, Map.of("expiring", "v", "lasting", "v"));
        redis.hexpire(TAG, 1000, "expiring");
        List<Long> deadlines = redis.hpexpiretime(TAG, "expiring", "lasting");

        site.reshard(ring, "abc");

        assertThat(redis.hpexpiretime(TAG, "expiring", "lasting")).isEqualTo(deadlines);
    }

    @Test
    void aNewNodeGetsTheFunctions() {
        assumeTrue(site.server("a").majorVersion() >= 7, "Functions");
        Shardring ring = site.start("ab");
        RedisCommands<String, String> redis = ring.connect().sync();
        redis.functionLoad(
                "#!lua name=mine\nredis.register_function('read', function(k) return redis.call('GET', k[1]) end)");
        redis.set(TAG, "v");

        site.reshard(ring, "cd");

        assertThat(redis.<String>fcall("read", ScriptOutputType.VALUE, TAG)).isEqualTo("v");
    }

    @Test
    void listenersHearNoDeletionNorTheRingsKeysAndThenHearTheNewNode() {
        Shardring ring = fill(site.start("ab"));
        Stream.of("a", "b").forEach(node -> site.direct(node).configSet("notify-keyspace-events", "KEA"));
        Queue<String> events = Site.listen(ring, "__key*");

        site.reshard(ring, "abc");
        ring.connect().sync().psetex(TAG, 1, "v");

        eventually().until(() -> events.contains("__keyevent@0__:expired " + TAG));
        assertThat(events)
                .filteredOn(event -> !event.contains(TAG))
                .isNotEmpty()
                .allMatch(event -> event.contains("key:") && event.matches(".*(rename_from|restore).*"));
    }

    @Test
    void aKnownScriptKeepsNoNodeInMemoryThatHasLeft() {
        Shardring ring = site.start(site.settings("ab").timeout(Duration.ofSeconds(2)));
        CompletableFuture<WeakReference<Object>> counters = new CompletableFuture<>();
        ring.watchNodes(nodes -> counters.complete(
                new WeakReference<>(nodes.get(nodes.size() - 1).traffic())));
        ring.connect().sync().scriptLoad("return 1");

        site.reshard(ring, "a");

        eventually().pollInterval(Duration.ofMillis(500)).until(() -> {
            System.gc();
            return counters.join().get() == null;
        });
    }
}
