package io.shardring.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.resp.Bytes;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ShardringSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Checks answers that were recorded from other tools, in a folder outside the project. */
class RecordedVectorsTest {
    private static final String FOLDER = "SHARDRING_PLACEMENT_VECTORS";

    @TestFactory
    Stream<DynamicTest> everyRowOfEveryFile() throws IOException {
        Assumptions.assumeTrue(System.getenv(FOLDER) != null, FOLDER + " names no folder of vectors");
        try (Stream<Path> all = Files.list(Path.of(System.getenv(FOLDER)))) {
            List<Path> files = all.filter(file -> file.toString().endsWith(".tsv"))
                    .sorted()
                    .toList();
            assertThat(files).isNotEmpty();
            return files.stream()
                    .map(file -> DynamicTest.dynamicTest(
                            file.getFileName().toString(), () -> check(Files.readAllLines(file))));
        }
    }

    private static void check(List<String> lines) {
        Map<String, List<String>> header = lines.stream()
                .filter(line -> line.startsWith("# "))
                .map(line -> line.substring(2).split(": ", 2))
                .collect(Collectors.groupingBy(
                        field -> field[0], Collectors.mapping(field -> field[1], Collectors.toList())));
        UnaryOperator<String> field = name -> header.get(name).get(0);
        ToLongFunction<Bytes> answer = answer(field, header.getOrDefault("node", List.of()));
        List<String[]> rows = lines.stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("\t"))
                .toList();

        assertThat(rows).hasSize(Integer.parseInt(field.apply("rows")));
        for (String[] row : rows) {
            // Inside other bytes, as a key is in a request.
            byte[] padded = HexFormat.of().parseHex("7b3a" + row[0] + "7d31");
            // Only a hashCode is negative, and placement uses it without its sign.
            long expected = Long.parseLong(row[1]) & Integer.MAX_VALUE;
            assertThat(answer.applyAsLong(new Bytes(padded, 2, padded.length - 2)))
                    .as(row[0])
                    .isEqualTo(expected);
        }
    }

    private static ToLongFunction<Bytes> answer(UnaryOperator<String> field, List<String> nodes) {
        ShardringSettings.Builder settings = ShardringSettings.builder().placement(placement(field));
        List<NodeSettings> listed = nodes.isEmpty() ? List.of(NodeSettings.of("only")) : nodes(field, nodes);
        listed.forEach(settings::node);
        ShardringSettings built = settings.build();
        Layout layout = built.layout();
        Placement placement = layout.placement();
        List<String> names = built.nodes().stream().map(NodeConfig::name).toList();
        return switch (field.apply("expected")) {
            case "hash" -> key -> layout.scheme().keyHash().of(key.data(), key.from(), key.to());
            case "slot" ->
                key -> (long) (placement.position(key) * layout.scheme().slots());
            default -> key -> names.indexOf(layout.names().get(placement.owner(key)));
        };
    }

    private static PlacementSettings placement(UnaryOperator<String> field) {
        String hash = field.apply("hash");
        String tag = field.apply("tag");
        return switch (field.apply("family")) {
            case "twemproxy" ->
                PlacementSettings.of("twemproxy")
                        .withHash(hash)
                        .withDistribution(field.apply("distribution"))
                        .withHashTag(tag.replace("pair:", ""));
            case "jedis" ->
                PlacementSettings.of("jedis")
                        .withHash(hash)
                        .withLabels(field.apply("labels"))
                        .withHashTag(
                                tag.equals("none") || field.apply("key_type").equals("bytes") ? "none" : "{}");
            case "codis" -> PlacementSettings.of("slots").withHash("codis");
            case "redis-cluster" -> PlacementSettings.of("slots").withHash("cluster");
            default ->
                PlacementSettings.of("modulo")
                        .withHash(hash.replace("-exact", "").replace("decimal-suffix", "numeric-id"));
        };
    }

    private static List<NodeSettings> nodes(UnaryOperator<String> field, List<String> lines) {
        Set<String> names = new HashSet<>();
        return lines.stream()
                .map(line -> line.split(" "))
                .map(fields -> {
                    NodeSettings node = NodeSettings.of(
                                    fields[1].equals("-") ? "node" + fields[0] : fields[1] + ":" + fields[2])
                            .weighted(Integer.parseInt(fields[3]));
                    if (fields[4].equals("-")) {
                        return node;
                    }
                    // Jedis allows one name twice.
                    return names.add(fields[4])
                            ? node.named(fields[4])
                            : node.withLabel(
                                    fields[4] + "*" + (field.apply("labels").equals("jedis-2.9") ? fields[3] : ""));
                })
                .toList();
    }
}
