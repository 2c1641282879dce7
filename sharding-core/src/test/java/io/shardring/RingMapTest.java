package io.shardring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.lettuce.core.cluster.SlotHash;
import io.shardring.placement.RingMap;
import io.shardring.reshard.ReshardPlan;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Site;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RingMapTest {
    @RegisterExtension
    final Site site = new Site();

    private int database;

    @Test
    void underEachPlacementAKeyIsDrawnOnItsNodeAndTheListedNodesSentBackMoveNothing() {
        List<NodeSettings> nodes = site.nodes("cab");
        check(PlacementSettings.of("ring").withVirtualNodes(2), site.nodes("abbc"));
        check(PlacementSettings.of("modulo"), nodes);
        check(PlacementSettings.of("slots").withHash("codis"), nodes);
        check(
                PlacementSettings.of("twemproxy").withHash("md5").withDistribution("modula"),
                List.of(nodes.get(0).withLabel("first"), nodes.get(1), nodes.get(2)));
        check(
                PlacementSettings.of("range"),
                List.of(
                        nodes.get(0).withRange("0-299999"),
                        nodes.get(1).withRange("300000-399999"),
                        nodes.get(2).withRange("400000-999999")));
    }

    private void check(PlacementSettings placement, List<NodeSettings> nodes) {
        ShardringSettings.Builder settings =
                ShardringSettings.builder().placement(placement).database(database++);
        nodes.forEach(settings::node);
        Shardring ring = site.start(settings);
        RingMap map = ring.map();

        long drawnRight = new Random(1)
                .ints(2000, 0, 1_000_000)
                .mapToObj(id -> ring.locate("user:" + id))
                .filter(key -> map.nodes()
                        .get(map.owners().get((int) (key.position() * RingMap.STEPS)))
                        .equals(key.node()))
                .count();
        // A step that a boundary runs through has one owner only.
        assertThat(drawnRight).as(placement.toString()).isGreaterThan(1990);
        assertThat(map.before()).isNull();

        RingMap same = ring.resharding()
                .preview(ReshardRequest.to(ring.overview(false).layout().stream()
                        .map(node -> NodeSettings.of(node.url())
                                .named(node.name())
                                .weighted(node.weight())
                                .withRange(node.range())
                                .withSlots(node.slots())
                                .withLabel(node.label()))
                        .toList()));
        assertThat(same).as(placement.toString()).isEqualTo(new RingMap(map.nodes(), map.owners(), map.owners(), true));
    }

    @Test
    void aKeyHasTheSlotThatRedisClusterGivesIt() {
        Shardring ring = site.start(
                site.settings("ab").placement(PlacementSettings.of("slots").withHash("cluster")));

        assertThat(Site.filledKeys()).allMatch(key -> ring.locate(key).slot() == SlotHash.getSlot(key));
    }

    @Test
    void aPreviewShowsWhatThePlanWouldMoveAndIsTheMapOfThatMove() {
        Shardring ring = site.startSlow("ab");
        ReshardPlan plan = ring.resharding().plan(site.to("ac"));

        RingMap preview = ring.resharding().preview(site.to("ac"));

        assertThat(preview.nodes()).containsExactly("a", "c", "b");
        assertThat(preview.comparable()).isTrue();
        long moving = IntStream.range(0, RingMap.STEPS)
                .filter(step ->
                        !preview.owners().get(step).equals(preview.before().get(step)))
                .count();
        assertThat(moving / (double) RingMap.STEPS).isCloseTo(plan.keysToMove() / (double) plan.keys(), within(0.05));
        assertThat(ring.resharding()
                        .preview(site.to("ab").with(PlacementSettings.of("modulo")))
                        .comparable())
                .isFalse();

        site.hold(ring, "ac");

        assertThat(ring.map()).isEqualTo(preview);
    }
}
