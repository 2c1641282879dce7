package io.shardring.placement;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.codec.CRC16;
import io.shardring.resp.Bytes;
import io.shardring.testing.Workload;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ring is a storage format. If a recorded answer changes, users' keys are no longer found. */
class RingPlacementTest {
    private static final Map<String, Integer> RECORDED_RING =
            Map.of("a", 1, "b", 2, "10.0.0.3:6379", 1, "n\u0153ud", 3);

    /** The format, written as plainly as it can be. */
    private static final class Reference {
        private final NavigableMap<Long, String> points = new TreeMap<>();

        Reference(int virtualNodes, Map<String, Integer> weights) {
            new TreeMap<>(weights).forEach((name, weight) -> {
                for (int n = 1; n <= virtualNodes * weight; n++) {
                    points.putIfAbsent(
                            position(String.format(Locale.ROOT, "%s#%02d", name, n)
                                    .getBytes(UTF_8)),
                            name);
                }
            });
        }

        static long position(byte[] bytes) {
            return Hashing.xxh3_64().hashBytesToLong(bytes) >>> 32;
        }

        String owner(String key) {
            Map.Entry<Long, String> point =
                    points.ceilingEntry(position(Workload.tagOf(key).getBytes(ISO_8859_1)));
            return (point == null ? points.firstEntry() : point).getValue();
        }
    }

    /** The product's ring. Each character of a key stands for one byte. */
    private static UnaryOperator<String> ring(int virtualNodes, Map<String, Integer> weights) {
        Layout layout = new Layout(
                Scheme.ring(virtualNodes),
                weights.entrySet().stream()
                        .map(node -> new Layout.Member(node.getKey(), node.getValue()))
                        .toList());
        Placement placement = layout.placement();
        return key -> {
            // Braces around the range show a look-up that reads beyond it.
            byte[] padded = ("{" + key + "}").getBytes(ISO_8859_1);
            return layout.members()
                    .get(placement.owner(new Bytes(padded, 1, padded.length - 1)))
                    .name();
        };
    }

    private static Stream<String> users(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(id -> "user:" + id);
    }

    @ParameterizedTest
    @CsvFileSource(resources = "ring-vectors.csv", numLinesToSkip = 1)
    void keysStayOnTheirRecordedNodes(String keyInHex, long position, String node) {
        String key = new String(HexFormat.of().parseHex(keyInHex), ISO_8859_1);

        assertThat(ring(1000, RECORDED_RING).apply(key)).isEqualTo(node);
        assertThat(new Reference(1000, RECORDED_RING).owner(key)).isEqualTo(node);
        assertThat(Reference.position(Workload.tagOf(key).getBytes(ISO_8859_1))).isEqualTo(position);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 9, 10, 100, 1000})
    void anyRingAgreesWithThePlainReference(int virtualNodes) {
        Random random = new Random(virtualNodes);
        for (int round = 0; round < 5; round++) {
            Map<String, Integer> weights = random.ints(1 + random.nextInt(8))
                    .boxed()
                    .collect(Collectors.toMap(id -> "node" + id, id -> 1 + random.nextInt(3)));
            // A key equal to a label lies exactly on a point.
            List<String> keys = Stream.concat(
                            weights.keySet().stream().map(name -> name + "#01"),
                            Stream.generate(() -> random.ints(random.nextInt(12), 0, 8)
                                            .mapToObj(i -> "{}ab:1\0\u00ff".substring(i, i + 1))
                                            .collect(Collectors.joining()))
                                    .limit(2000))
                    .toList();

            assertThat(keys.stream().map(ring(virtualNodes, weights)))
                    .isEqualTo(keys.stream()
                            .map(new Reference(virtualNodes, weights)::owner)
                            .toList());
        }
    }

    @Test
    void equalPointsGoToTheSmallerName() {
        Map<Long, String> seen = new HashMap<>();
        String name = null;
        String twin = null;
        for (int i = 0; twin == null; i++) {
            name = "node" + i;
            twin = seen.put(Reference.position((name + "#01").getBytes(UTF_8)), name);
        }

        assertThat(users(100).map(ring(1, Map.of(name, 1, twin, 1))))
                .containsOnly(Collections.min(List.of(name, twin)));
    }

    /** Read the other way, adding a node moves keys only to that node. */
    @Test
    void removingANodeMovesOnlyItsKeys() {
        UnaryOperator<String> before = ring(1000, Map.of("a", 1, "b", 2, "c", 3, "d", 1, "e", 5));
        UnaryOperator<String> after = ring(1000, Map.of("a", 1, "c", 3, "d", 1, "e", 5));

        assertThat(users(50_000)
                        .filter(key -> !before.apply(key).equals(after.apply(key)))
                        .map(before)
                        .distinct())
                .containsExactly("b");
    }

    @ParameterizedTest
    @CsvSource({"3, 1.08", "10, 1.12", "50, 1.15"})
    void theFullestNodeIsNearTheMean(int nodes, double bound) {
        Map<String, Integer> weights =
                IntStream.rangeClosed(1, nodes).boxed().collect(Collectors.toMap(i -> "node" + i, i -> 1));

        Map<String, Long> counts =
                users(100_000).collect(Collectors.groupingBy(ring(1000, weights), Collectors.counting()));

        assertThat(Collections.max(counts.values()) * nodes / 100_000.0).isLessThanOrEqualTo(bound);
    }

    /** Lettuce's cluster client is the witness. */
    @ParameterizedTest
    @CsvSource({
        "a{}b, a{}b",
        "{{a}}, {a",
        "x{a}y{b}, a",
        "'', ''",
        "{}{a}, {}{a}",
        "}a{, }a{",
        "\u00ff{\u00fe}\u00c3, \u00fe"
    })
    void theTagIsChosenAsRedisClusterChoosesIt(String key, String tag) {
        byte[] bytes = key.getBytes(ISO_8859_1);

        assertThat(Tags.braces().of(Bytes.of(bytes))).isEqualTo(Bytes.of(tag.getBytes(ISO_8859_1)));
        assertThat(SlotHash.getSlot(bytes)).isEqualTo(CRC16.crc16(tag.getBytes(ISO_8859_1)) % SlotHash.SLOT_COUNT);
    }
}
