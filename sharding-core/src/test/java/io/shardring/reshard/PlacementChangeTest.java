package io.shardring.reshard;

import static io.shardring.testing.Site.awaitRevision;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.CommandRefusedException;
import io.shardring.placement.CustomPlacement;
import io.shardring.settings.ExistingKeys;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Site;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Moves between types of placement, on real servers. */
class PlacementChangeTest {
    private static final PlacementSettings RING = PlacementSettings.of("ring");
    private static final PlacementSettings BY_ID =
            PlacementSettings.of("modulo").withHash("numeric-id");

    @RegisterExtension
    final Site site = new Site();

    /** Puts a key on the node whose index is its tag's length; the tag is what comes before a slash. */
    private record ByLength(String name) implements CustomPlacement {
        @Override
        public Function<byte[], String> over(List<CustomPlacement.Node> nodes) {
            return tag -> tag.length == 0
                    ? "nobody"
                    : nodes.get(tag.length % nodes.size()).name();
        }

        @Override
        public byte[] tag(byte[] key) {
            return new String(key, UTF_8).split("/", -1)[0].getBytes(UTF_8);
        }
    }

    private List<NodeSettings> ranged(String... ranges) {
        List<NodeSettings> nodes = site.nodes("abcd");
        return IntStream.range(0, ranges.length)
                .mapToObj(i -> nodes.get(i).withRange(ranges[i]))
                .toList();
    }

    private static void move(Shardring ring, ReshardRequest request) {
        awaitRevision(ring, ring.resharding().reshard(request).revision());
    }

    @Test
    void noWriteIsLostOnTheWayThroughEveryPlacement() throws Exception {
        Shardring ring = Site.fill(site.start(site.settings("cab").placement(PlacementSettings.of("jedis"))));
        RedisCommands<String, String> other = site.start(site.settings("cab").placement(PlacementSettings.of("jedis")))
                .connect()
                .sync();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Long> writes = CompletableFuture.supplyAsync(() -> {
            long count = 0;
            for (; !done.get(); count++) {
                // The two share a tag under some of the placements, and not under others.
                String id = ":" + count % 50;
                assertThat(other.incr("{n}one" + id)).isEqualTo(count / 50 + 1);
                other.incr("{n}two" + id);
                assertThat(other.mget("{n}one" + id, "{n}two" + id))
                        .extracting(KeyValue::getValue)
                        .containsOnly(Long.toString(count / 50 + 1));
            }
            return count;
        });

        move(
                ring,
                site.to("abcc")
                        .with(PlacementSettings.of("twemproxy")
                                .withHash("murmur")
                                .withHashTag("::")));
        move(ring, site.to("dba").with(BY_ID));
        move(ring, site.to("abd"));
        move(ring, ReshardRequest.to(ranged("0-20", "21-900", "901-")).with(PlacementSettings.of("range")));
        move(ring, site.to("abc").with(PlacementSettings.of("slots").withHash("cluster")));
        move(ring, site.to("abcd").with(RING));
        done.set(true);

        assertThat(writes.get()).isPositive();
        site.assertIntact(ring);
    }

    @Test
    void slotsThatWereDealtStayWhereTheyAreAcrossRestarts() {
        PlacementSettings slots = PlacementSettings.of("slots");
        Site.fill(site.start(site.settings("bc").placement(slots))).close();
        Shardring grown = site.start(site.settings("abc").placement(slots).revision(2));
        awaitRevision(grown, 2);

        ReshardPlan plan = grown.resharding().plan(site.to("abcd"));

        assertThat(plan.moves()).extracting(ReshardPlan.Move::to).containsOnly("d");
        site.assertIntact(site.start(site.settings("abc").placement(slots).revision(2)));
    }

    @Test
    void aChangedOrderOrPlacementAtOneRevisionStopsTheStart() {
        site.start(site.settings("abc").placement(BY_ID));

        assertThatThrownBy(() -> site.start(site.settings("acb").placement(BY_ID)))
                .hasMessageContainingAll(
                        "place in the list of \"b\"", "% of the keys", "type: modulo", "hash: numeric-id");
        assertThatThrownBy(() -> site.start("abc")).hasMessageContaining("from modulo (hash numeric-id) to ring");
    }

    @Test
    void aKeyWithNoPlaceIsRefusedWithNothingApplied() {
        ShardringSettings.Builder settings = ShardringSettings.builder().placement(PlacementSettings.of("range"));
        ranged("1-10", "11-20").forEach(settings::node);
        Shardring ring = site.start(settings);
        RedisCommands<String, String> redis = ring.connect().sync();

        assertThatThrownBy(() -> redis.mset(Map.of("user:1", "a", "user:21", "b")))
                .isInstanceOf(CommandRefusedException.class)
                .hasMessageContainingAll("\"user:21\"", "cover 1 to 20");
        assertThatThrownBy(() -> ring.locate("config")).hasMessageContaining("no numeric id");
        assertThat(redis.dbsize()).isZero();
        assertThat(redis.msetnx(Map.of("user:11", "a", "cart:11", "b"))).isTrue();
        assertThatThrownBy(() -> redis.msetnx(Map.of("{t}:1", "a", "{t}:2", "b")))
                .hasMessageContaining("the tag is the numeric id");
        Queue<String> heard = Site.listen(ring, "news");
        redis.publish("news", "a channel needs no id");
        await().until(() -> heard.size() == 1);
    }

    @Test
    void aMoveThatWouldLeaveKeysWithNoPlaceDoesNotStart() {
        Shardring ring = site.start("ab");
        ring.connect().sync().set("config", "kept");

        assertThatThrownBy(() ->
                        ring.resharding().reshard(site.to("ab").with(BY_ID).with(Site.FORCE)))
                .hasMessageContainingAll("1 keys would have no node", "\"config\"");
    }

    @Test
    void aKeyWithNoIdThatIsOnItsFutureNodeIsInNobodysWay() {
        String key = Stream.of("config", "flags", "motd", "banner", "theme")
                .filter(name -> Site.owners("ab").apply(name).equals("b"))
                .findFirst()
                .orElseThrow();
        site.direct("b").set(key, "kept");
        site.direct("b").ping();
        Shardring ring = site.start(site.settings("ab").placement(BY_ID).existingKeys(ExistingKeys.IGNORE));

        move(ring, site.to("ab").with(RING));

        assertThat(ring.connect().sync().get(key)).isEqualTo("kept");
    }

    @Test
    void duringAMoveKeysNeedOneTagUnderBothPlacements() {
        Shardring ring =
                Site.fill(site.start(site.settings("ab").placement(BY_ID).reshard(Site.SLOW)));
        ring.resharding().reshard(site.to("abc").with(RING));
        RedisCommands<String, String> redis = ring.connect().sync();

        assertThatThrownBy(() -> redis.msetnx(Map.of("x:7", "", "y:7", ""))).hasMessageContaining("under both");
        assertThatThrownBy(() -> redis.msetnx(Map.of("{x}:7", "", "{x}:8", ""))).hasMessageContaining("under both");
        assertThat(redis.msetnx(Map.of("{x}a:7", "", "{x}b:7", ""))).isTrue();
    }

    @Test
    void aBlockedCallWhoseKeysComeApartIsRefused() {
        Shardring ring = site.start(site.settings("ab").placement(BY_ID));
        RedisFuture<?> pop = ring.connect().async().blpop(0, "x:2", "y:2");
        await().until(() -> site.direct("a").info("clients").contains("blocked_clients:1"));

        move(ring, site.to("ab").with(RING));

        assertThatThrownBy(pop::get).hasCauseInstanceOf(CommandRefusedException.class);
    }

    @Test
    void aCustomPlacementServesAndCanBeLeft() {
        ByLength custom = new ByLength("by length, v1");
        Shardring ring = Site.fill(site.start(site.settings("ba").customPlacement(custom)));
        RedisCommands<String, String> redis = ring.connect().sync();

        assertThat(redis.msetnx(Map.of("odd/1", "x", "odd/22", "y"))).isTrue();
        assertThat(site.direct("a").keys("odd/*")).hasSize(2);
        assertThatThrownBy(() -> redis.get("/"))
                .hasMessageContainingAll("by length, v1", "\"nobody\", which is no node's name");
        assertThatThrownBy(() -> site.start("ba")).hasMessageContaining("custom placement \"by length, v1\"");

        ring.close();
        awaitRevision(
                site.start(site.settings("abc")
                        .customPlacement(custom)
                        .placement(RING)
                        .revision(2)),
                2);
        site.assertIntact(site.start(site.settings("abc").revision(2)));
    }

    @Test
    void aLostNodeOfAModuloLayoutCostsOnlyItsOwnKeys() {
        Shardring ring = Site.fill(site.start(site.settings("abc").placement(BY_ID)));
        long kept = Site.filledKeys().stream()
                .filter(key -> !ring.locate(key).node().equals("c"))
                .count();
        site.server("c").kill();

        move(ring, site.to("ab").with(new ReshardOverrides(false, false, Set.of("c"))));

        assertThat(ring.connect().sync().exists(Site.filledKeys().toArray(String[]::new)))
                .isEqualTo(kept);
    }
}
