package io.shardring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.node.Traffic;
import io.shardring.routing.HotKeys;
import io.shardring.testing.Site;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OverviewTest {
    @RegisterExtension
    final Site site = new Site();

    private static Map<String, Traffic> traffic(Shardring ring) {
        CompletableFuture<List<LiveNode>> nodes = new CompletableFuture<>();
        ring.watchNodes(nodes::complete);
        return nodes.join().stream().collect(Collectors.toMap(LiveNode::name, LiveNode::traffic));
    }

    private static String keyOn(Shardring ring, String node) {
        return Site.filledKeys().stream()
                .filter(key -> ring.locate(key).node().equals(node))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void onlyCallersCommandsAndFailuresAreCountedOnTheirNodes() {
        Shardring ring = site.start(site.settings("abc").timeout(Duration.ofSeconds(1)));
        RedisCommands<String, String> redis = ring.connect().sync();
        Map<String, Traffic> traffic = traffic(ring);
        String onA = keyOn(ring, "a");

        redis.set(onA, "text");
        catchThrowable(() -> redis.lpop(onA));
        redis.mget(onA, keyOn(ring, "b"));
        redis.blpop(0.01, keyOn(ring, "b"));
        site.server("c").kill();
        catchThrowable(() -> redis.get(keyOn(ring, "c")));
        site.server("b").freeze();
        catchThrowable(() -> redis.get(keyOn(ring, "b")));

        Traffic a = traffic.get("a");
        assertThat(List.of(a.commands(), a.failures(Traffic.Failure.REPLY), a.batches(), a.batchedCommands()))
                .containsExactly(3L, 1L, 3L, 3L);
        Traffic b = traffic.get("b");
        assertThat(List.of(b.commands(), b.timedWithin(Traffic.BUCKETS.size()))).containsExactly(2L, 1L);
        assertThat(b.failures(Traffic.Failure.TIMEOUT) + b.failures(Traffic.Failure.UNAVAILABLE))
                .isOne();
        assertThat(traffic.get("c").failures(Traffic.Failure.UNAVAILABLE)).isOne();
    }

    @Test
    void aHotKeyStandsOutAmongManyWithItsIdMasked() {
        Shardring ring = site.start("ab");
        RedisCommands<String, String> redis = ring.connect().sync();
        Random random = new Random(7);

        await().pollInterval(Duration.ofMillis(1)).untilAsserted(() -> {
            redis.mget(random.ints(500)
                    .mapToObj(i -> i % 10 == 0 ? "session:4f2a" : "user:" + i)
                    .toArray(String[]::new));
            assertThat(ring.overview(false).ring().nodes())
                    .flatExtracting(RingStatus.NodeStatus::hotKeys)
                    .extracting(HotKeys.HotKey::key)
                    .containsExactly("session:*");
        });
    }

    @Test
    void manyViewersShareTheirLooksAndAFrozenNodeIsAskedOnce() {
        Shardring ring = site.start(site.settings("ab").clientName("shop"));
        site.start("ab");
        await().untilAsserted(() -> assertThat(ring.overview(true).instances())
                .extracting(Overview.Instance::name, Overview.Instance::self, Overview.Instance::epoch)
                .containsExactlyInAnyOrder(tuple("shop", true, 1L), tuple(null, false, 1L)));
        site.direct("a").configResetstat();
        site.direct("b").configResetstat();
        site.server("b").freeze();
        long started = System.nanoTime();

        await().pollInterval(Duration.ofMillis(1))
                .until(() -> ring.overview(false).ring().nodes().get(1).status() == RingStatus.Status.DOWN);

        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started);
        site.server("b").thaw();
        assertThat(looks("a")).isBetween(1L, seconds + 5);
        assertThat(looks("b")).isLessThanOrEqualTo(1);
    }

    @Test
    void aNodeThatSaidItIsAReplicaStaysDownWhileItIsSlow() {
        Shardring ring = site.start("ab");
        site.direct("b").replicaof("127.0.0.1", site.server("a").port());
        await().until(() -> ring.overview(true).ring().nodes().get(1).status() == RingStatus.Status.DOWN);

        site.server("b").freeze();

        assertThat(ring.overview(true).ring().nodes().get(1).status()).isEqualTo(RingStatus.Status.DOWN);
    }

    private long looks(String node) {
        Matcher calls = Pattern.compile("cmdstat_dbsize:calls=(\\d+)")
                .matcher(site.direct(node).info("commandstats"));
        return calls.find() ? Long.parseLong(calls.group(1)) : 0;
    }

    @Test
    void anyInstanceCanLiftTheCapOfAMove() {
        Shardring ring = site.startSlow("a");
        ring.resharding().reshard(site.to("ab"));
        assertThat(ring.resharding().status().limit()).isEqualTo(30);

        ring.resharding().throttle(5);
        assertThat(ring.overview(true).ring().reshard()).isNotNull();
        assertThat(ring.resharding().status().limit()).isEqualTo(5);
        site.start(site.settings("a").reshard(Site.SLOW.withKeysPerSecond(1)))
                .resharding()
                .throttle(0);

        Site.awaitRevision(ring, 2);
        site.assertIntact(ring);
    }
}
