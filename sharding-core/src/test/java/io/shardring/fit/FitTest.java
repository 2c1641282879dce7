package io.shardring.fit;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.placement.PlacementType;
import io.shardring.resp.Bytes;
import io.shardring.settings.Address;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ShardringSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No address here is dialled. */
class FitTest {
    private static final PlacementSettings TWEMPROXY = PlacementSettings.of("twemproxy");
    private static final PlacementSettings JEDIS = PlacementSettings.of("jedis");
    private static final PlacementSettings SLOTS = PlacementSettings.of("slots");

    private static List<NodeSettings> nodes(int count, IntFunction<NodeSettings> node) {
        return IntStream.range(0, count).mapToObj(node).toList();
    }

    private static NodeSettings unnamed(int i) {
        return NodeSettings.of("127.0.0.1:" + (7001 + i));
    }

    private static NodeSettings named(int i) {
        return unnamed(i).named("cache" + i);
    }

    private static ShardringSettings settings(PlacementSettings placement, List<NodeSettings> nodes) {
        ShardringSettings.Builder builder = ShardringSettings.builder().placement(placement);
        nodes.forEach(builder::node);
        return builder.build();
    }

    private static List<Bytes> keys(int count, String format) {
        return IntStream.range(0, count)
                .mapToObj(i -> Bytes.of(format.formatted(i * 7919L % 100_003)))
                .toList();
    }

    private static int port(Address address) {
        return ((Address.Server) address).port();
    }

    /** Places the keys by one set of settings, and looks at them with the default ring on the listed nodes. */
    private record Fleet(ShardringSettings writer, List<NodeSettings> listed, List<Bytes> keys) {
        List<Integer> ports() {
            Layout layout = writer.layout();
            Placement placement = layout.placement();
            List<Integer> byMember = layout.names().stream()
                    .flatMap(name ->
                            writer.nodes().stream().filter(node -> node.name().equals(name)))
                    .map(node -> port(node.address()))
                    .toList();
            return keys.stream().map(key -> byMember.get(placement.owner(key))).toList();
        }

        /** Every so many keys, one is on the next node. */
        List<Fit> fits(int strayEvery) {
            ShardringSettings reader = settings(PlacementSettings.DEFAULTS.withVirtualNodes(7), listed);
            List<Integer> order =
                    reader.nodes().stream().map(node -> port(node.address())).toList();
            List<Integer> ports = ports();
            Sample sample = new Sample(reader.nodes());
            for (int i = 0; i < keys.size(); i++) {
                int node = order.indexOf(ports.get(i));
                sample.add((i + 1) % strayEvery == 0 ? (node + 1) % order.size() : node, keys.get(i));
            }
            return Fit.find(sample, reader.layout());
        }

        Fit assertBestFindsEveryKey() {
            List<Fit> fits = fits(Integer.MAX_VALUE);
            assertThat(fits).isNotEmpty();
            Fit best = fits.get(0);
            Placement placement = best.layout().placement();
            List<String> names = best.layout().names();
            assertThat(keys.stream().map(key -> port(best.addresses().get(names.get(placement.owner(key))))))
                    .isEqualTo(ports());
            assertThat(best.share()).isEqualTo(1);
            return best;
        }
    }

    static Stream<PlacementSettings> placements() {
        return Stream.of(PlacementType.RING, PlacementType.MODULO, PlacementType.TWEMPROXY, PlacementType.JEDIS)
                .flatMap(type -> type.hashes().stream()
                        .map(hash -> PlacementSettings.of(type.text()).withHash(hash.text())))
                // Under ketama, crc32 gives every key to one node.
                .map(each -> List.of("crc32", "hsieh").contains(each.hash()) ? each.withDistribution("modula") : each);
    }

    @ParameterizedTest
    @MethodSource("placements")
    void everyHashIsRecognised(PlacementSettings placement) {
        List<NodeSettings> nodes = nodes(3, FitTest::unnamed);
        ShardringSettings writer = settings(placement, nodes);

        Fit best = new Fleet(writer, nodes, keys(200, "k%d:%<d")).assertBestFindsEveryKey();

        assertThat(best.layout()).isEqualTo(writer.layout());
        assertThat(best.note()).isEmpty();
    }

    @Test
    void aNewClustersSlotsAreRecognisedAndStillCalledAGuess() {
        Fit best = new Fleet(cluster("0-5460", "5461-10922", "10923-16383"), nodes(3, FitTest::named), keys(200, "k%d"))
                .assertBestFindsEveryKey();

        assertThat(best.layout().members().get(0).spans()).hasToString("0-5460");
        assertThat(best.note()).contains("the ends of the spans, are a guess");
    }

    @Test
    void aSlotThatOnlyAKeyOutsideTheSampleShowsIsRespected() {
        List<Bytes> keys = new ArrayList<>(keys(200, "k%d"));
        // Too long to be sampled. "foo" is in slot 12182.
        keys.add(Bytes.of("{foo}" + "x".repeat(3000)));

        new Fleet(cluster("0-5460,12182", "5461-10922", "10923-12181,12183-16383"), nodes(3, FitTest::named), keys)
                .assertBestFindsEveryKey();
    }

    private static ShardringSettings cluster(String... slots) {
        return settings(SLOTS.withHash("cluster"), nodes(slots.length, i -> named(i).withSlots(slots[i])));
    }

    @Test
    void tagsAndOldLabelsAreRecognised() {
        List<NodeSettings> nodes = nodes(3, i -> named(i).weighted(i + 1));
        for (PlacementSettings placement : List.of(
                TWEMPROXY.withHashTag("::"), JEDIS.withLabels("jedis-2.9").withHashTag("{}"))) {
            ShardringSettings writer = settings(placement, nodes);

            Fit best = new Fleet(writer, nodes, keys(300, "user:{%d}:name")).assertBestFindsEveryKey();

            assertThat(best.layout()).isEqualTo(writer.layout());
        }
    }

    @Test
    void nodesThatTheOldToolKnewWithoutNamesAreRecognisedInAnyOrder() {
        List<NodeSettings> listed = new ArrayList<>(nodes(6, FitTest::named));
        Collections.shuffle(listed, new Random(1));
        for (PlacementSettings placement :
                List.of(JEDIS, TWEMPROXY, PlacementSettings.of("modulo").withHash("java-hashcode"))) {
            Fit best = new Fleet(settings(placement, nodes(6, FitTest::unnamed)), listed, keys(500, "user:%d"))
                    .assertBestFindsEveryKey();

            assertThat(best.layout().scheme().type().text()).isEqualTo(placement.type());
        }
    }

    @Test
    void newNodesThatAreListedTooEarlyAreLeftOut() {
        for (int old : List.of(1, 3)) {
            ShardringSettings writer = settings(TWEMPROXY, nodes(old, FitTest::named));

            Fit best = new Fleet(writer, nodes(4, FitTest::named), keys(300, "k%dk")).assertBestFindsEveryKey();

            assertThat(best.layout().names()).isEqualTo(writer.layout().names());
        }
    }

    @Test
    void rangesAreInferredFromAllKeysAndNotOnlyFromTheSample() {
        List<String> ranges = List.of("15001-", "0-5000", "5001-15000");
        ShardringSettings writer =
                settings(PlacementSettings.of("range"), nodes(3, i -> named(i).withRange(ranges.get(i))));
        List<Bytes> keys =
                IntStream.range(1, 20_000).mapToObj(i -> Bytes.of("u:" + i)).toList();

        Fit best = new Fleet(writer, nodes(3, FitTest::named), keys).assertBestFindsEveryKey();

        assertThat(best.layout()).isEqualTo(writer.layout());
        assertThat(best.note()).contains("inferred");
    }

    @Test
    void slotTablesAreInferredWhetherScatteredOrInRuns() {
        List<Integer> owners = new Random(2).ints(1024, 0, 3).boxed().toList();
        ShardringSettings scattered = settings(
                SLOTS,
                nodes(
                        3,
                        i -> named(i).withSlots(IntStream.range(0, 1024)
                                .filter(slot -> owners.get(slot) == i)
                                .mapToObj(Integer::toString)
                                .collect(Collectors.joining(",")))));
        ShardringSettings inRuns = cluster("0-999,9000-16383", "1000-4999", "5000-8999");

        for (ShardringSettings writer : List.of(scattered, inRuns, settings(SLOTS, nodes(3, FitTest::named)))) {
            Fit best = new Fleet(writer, nodes(3, FitTest::named), keys(600, "user:%d")).assertBestFindsEveryKey();

            assertThat(best.layout().scheme()).isEqualTo(writer.layout().scheme());
            assertThat(best.note()).contains("a guess");
        }
    }

    @Test
    void aFewStrayKeysLowerTheShareAndHideNothing() {
        ShardringSettings ranged = settings(
                PlacementSettings.of("range"), nodes(2, i -> named(i).withRange(i == 0 ? "0-49999" : "50000-")));
        for (ShardringSettings writer : List.of(ranged, settings(JEDIS, nodes(2, FitTest::named)))) {
            Fit best = new Fleet(writer, nodes(2, FitTest::named), keys(500, "user:%d"))
                    .fits(20)
                    .get(0);

            assertThat(best.layout().scheme()).isEqualTo(writer.layout().scheme());
            assertThat(best.share()).isBetween(0.95, 0.96);
        }
    }

    @Test
    void nothingFitsKeysThatArePlacedAtRandom() {
        Random random = new Random(3);
        for (int tags : List.of(3, 10, 25, 400)) {
            ShardringSettings reader =
                    settings(PlacementSettings.DEFAULTS, nodes(2 + random.nextInt(2), FitTest::named));
            Sample sample = new Sample(reader.nodes());
            for (int tag = 0; tag < tags; tag++) {
                int node = tag < 2 ? tag : random.nextInt(reader.nodes().size());
                // Many keys of one tag must not pass for many witnesses.
                for (int copy = 0; copy < 1 + 200 / tags; copy++) {
                    sample.add(node, Bytes.of("{t" + tag + "}" + random.nextInt(1000) + ":" + tag));
                }
            }

            assertThat(Fit.find(sample, reader.layout())).as("%d tags", tags).isEmpty();
        }
    }
}
