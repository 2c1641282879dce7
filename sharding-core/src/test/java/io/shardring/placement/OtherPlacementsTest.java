package io.shardring.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.shardring.resp.Bytes;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import io.shardring.settings.ShardringSettings;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherPlacementsTest {
    private static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "user:1",
                            "größe:77",
                            "a{tag}b:5",
                            "a{}b:12",
                            "{{x}}:900",
                            "a-key-that-is-longer-than-one-block:31337"),
                    IntStream.range(0, 18).mapToObj(i -> "item:" + i * i * 7919))
            .toList();

    private static Layout layout(PlacementSettings placement, List<NodeSettings> nodes) {
        ShardringSettings.Builder settings = ShardringSettings.builder().placement(placement);
        nodes.forEach(settings::node);
        return settings.build().layout();
    }

    private static List<NodeSettings> nodes(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> NodeSettings.of("10.0.0." + i))
                .toList();
    }

    private static String owners(Layout layout, List<String> keys) {
        Placement placement = layout.placement();
        return keys.stream()
                .map(key -> Integer.toString(placement.owner(Bytes.of(key))))
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvFileSource(resources = "other-vectors.csv")
    void keysStayWhereTheyWere(String type, String hash, String distribution, String tag, String expected) {
        PlacementSettings placement = new PlacementSettings(type, hash, null, distribution, null, tag, null);

        assertThat(owners(layout(placement, nodes(7)), KEYS)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"2, 010100", "5, 204043"})
    void aNumericIdIsTakenModuloTheNodes(int count, String expected) {
        Layout layout = layout(PlacementSettings.of("modulo").withHash("numeric-id"), nodes(count));

        assertThat(owners(layout, List.of("user:12", "user:125245", "a:b:54854", "8845", "user:0254", ":5554548")))
                .isEqualTo(expected);
    }

    @Test
    void bothEndsBelongToARangeAndTheLastMayBeOpen() {
        Layout layout = layout(
                PlacementSettings.of(" Range "),
                List.of(
                        NodeSettings.of("c").withRange("501 -"),
                        NodeSettings.of("a").withRange("1-1_00 401-450, 451-500,"),
                        NodeSettings.of("b").withRange("101-400")));
        Placement placement = layout.placement();

        assertThat(owners(layout, List.of("u:1", "u:100", "u:101", "u:400", "u:401", "u:501", "u:" + Long.MAX_VALUE)))
                .isEqualTo("0011022");
        assertThat(placement.refusal(Bytes.of("u:0"))).contains("outside", "1 and up");
        for (String key : List.of("u", "u:", "", "u:1x", "u:-1", "u:9223372036854775808", "u:1:name")) {
            assertThat(placement.refusal(Bytes.of(key))).as(key).contains("no numeric id");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            range | 1-10    | 12-20    | no node has the ids 11.
            range | 1-10    | 10-      | both have the ids 10.
            range | 1-      | 50-      | both have the ids 50-.
            range | 1-10    |          | has no range
            range | 10-1    | 11-      | cannot be read
            range | 1-1e3   | 11-      | cannot be read
            range | 1-9,000 | 10-      | no thousands separators
            slots | 0-511   | 513-1023 | no node has the slots 512.
            slots | 1-511   | 512-1023 | no node has the slots 0.
            slots | 0-511   | 512-1000 | no node has the slots 1001-1023.
            slots | 0-600   | 512-1023 | both have the slots 512-600.
            slots | 0-511   | 512-1024 | has only 0-1023
            slots | 0-1023  |          | has no slots
            """)
    void gapsAndOverlapsAreRefused(String type, String first, String second, String message) {
        BiFunction<String, String, NodeSettings> node = (host, spans) -> type.equals("range")
                ? NodeSettings.of(host).withRange(spans)
                : NodeSettings.of(host).withSlots(spans);

        assertThatThrownBy(() ->
                        layout(PlacementSettings.of(type), List.of(node.apply("a", first), node.apply("b", second))))
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aSettingThatWouldBeIgnoredIsRefused() {
        NodeSettings node = NodeSettings.of("a");
        Map<Runnable, String> cases = Map.of(
                () -> layout(PlacementSettings.of("jedis").withVirtualNodes(10), List.of(node)),
                        "placement.virtual-nodes",
                () -> layout(PlacementSettings.DEFAULTS.withHashTag("{}"), List.of(node)), "placement.hash-tag",
                () -> layout(PlacementSettings.of("twemproxy").withHashTag(""), List.of(node)), "in quotes",
                () -> layout(PlacementSettings.of("twemproxy").withDistribution("random"), List.of(node)),
                        "ketama or modula",
                () -> layout(PlacementSettings.of("modulo"), List.of(node.weighted(2))), "sets weight",
                () -> layout(PlacementSettings.DEFAULTS, List.of(node.withRange("1-"))), "sets range",
                () -> layout(PlacementSettings.DEFAULTS.withHash("cluster"), List.of(node)), "another placement.type",
                () -> layout(PlacementSettings.of("custom"), List.of(node)), "CustomPlacement");

        cases.forEach((build, message) -> assertThatThrownBy(build::run).hasMessageContaining(message));
    }

    @Test
    void twemproxyHashesAnUnnamedHostAsItWasWritten() {
        Layout layout = layout(
                PlacementSettings.of("twemproxy"),
                NodeSettings.listOf("Cache-A:6379,redis://:secret@cache-b:11211/0,[::1]:7000"));

        assertThat(layout.members())
                .extracting(Layout.Member::label)
                .containsExactlyInAnyOrder("Cache-A:6379", "cache-b", "::1:7000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"codis", "cluster"})
    void slotsMoveAsLittleAsTheyCanAndStayEven(String hash) {
        Random random = new Random(6);
        Scheme scheme = PlacementSettings.of("slots").withHash(hash).check(null, List.of());
        Layout before = new Seating(scheme, List.of(Seat.of("n0"))).after(null);
        for (int round = 0; round < 60; round++) {
            int maxWeight = round % 2 == 0 ? 1 : 5;
            Seating seating = new Seating(
                    scheme,
                    IntStream.range(0, 30)
                            .filter(i -> i == 0 || random.nextInt(4) > 0)
                            .mapToObj(i -> new Seat("n" + i, 1 + random.nextInt(maxWeight), null, null, null, null))
                            .toList());
            Layout after = seating.after(before);
            double total = seating.seats().stream().mapToInt(Seat::weight).sum();

            for (Layout.Member member : after.members()) {
                assertThat(Math.abs(member.spans().size() - scheme.slots() * member.weight() / total))
                        .isLessThan(1);
            }
            assertThat(slotsMoved(before, after)).isEqualTo(leastToMove(before, after, total));
            assertThat(seating.after(after)).isEqualTo(after);
            before = after;
        }
    }

    private static long slotsMoved(Layout before, Layout after) {
        int[] from = SlotDealer.owners(before.members(), before.scheme().slots());
        int[] to = SlotDealer.owners(after.members(), from.length);
        return IntStream.range(0, from.length)
                .filter(slot -> !before.members()
                        .get(from[slot])
                        .name()
                        .equals(after.members().get(to[slot]).name()))
                .count();
    }

    /** A node can keep its share rounded down, and as many as there are slots left over can keep one more. */
    private static long leastToMove(Layout before, Layout after, double totalWeight) {
        long kept = 0;
        long spare = after.scheme().slots();
        long couldKeepMore = 0;
        for (Layout.Member member : after.members()) {
            double exact = after.scheme().slots() * member.weight() / totalWeight;
            long held =
                    before.member(member.name()).map(old -> old.spans().size()).orElse(0L);
            kept += Math.min(held, (long) exact);
            spare -= (long) exact;
            couldKeepMore += held > exact && exact % 1 > 0 ? 1 : 0;
        }
        return after.scheme().slots() - kept - Math.min(spare, couldKeepMore);
    }

    @ParameterizedTest
    @CsvSource({
        "ring,djbx33a,",
        "modulo,djbx33a-php64,",
        "slots,cluster,",
        "twemproxy,crc32,ketama",
        "twemproxy,md5,modula",
        "twemproxy,md5,ketama",
        "jedis,murmur64a,",
        "jedis,md5,"
    })
    void sharesAndPositionsAgreeWithWhereKeysGo(String type, String hash, String distribution) {
        Placement placement = layout(new PlacementSettings(type, hash, null, distribution, null, null, null), nodes(4))
                .placement();
        double[] seen = new double[4];
        for (int i = 0; i < 20_000; i++) {
            Bytes key = Bytes.of("order:" + i);
            seen[placement.owner(key)] += 1 / 20_000.0;
            assertThat(placement.ownerAt(placement.position(key))).isEqualTo(placement.owner(key));
        }

        assertThat(IntStream.range(0, 4).mapToDouble(placement::share).toArray())
                .containsExactly(seen, within(0.015));
    }

    @Test
    void jedisTagsAreThoseOfItsPattern() {
        Pattern pattern = Pattern.compile("\\{(.+?)\\}");
        Random random = new Random(3);
        String letters = "{{}}aé\n\r\u0085\u2028\u2029\u2026";
        for (int i = 0; i < 20_000; i++) {
            String key = random.ints(random.nextInt(8), 0, letters.length())
                    .mapToObj(at -> letters.substring(at, at + 1))
                    .collect(Collectors.joining());
            Matcher match = pattern.matcher(key);

            assertThat(new Tags.Jedis().of(Bytes.of(key)).text()).isEqualTo(match.find() ? match.group(1) : key);
        }
    }
}
