package io.shardring.reshard.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.Shardring;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * The program of an application process. It takes orders on its input, one a line, and answers each with a line. It
 * ends when its input does, so it never outlives the test.
 */
final class Application {
    static final long IDS_PER_PROCESS = 1_000_000_000;

    /** Slow enough that faults and reversals can fall inside a move. */
    private static final int KEYS_PER_SECOND = 4000;

    private static final int THREADS = 2;

    private final String name;
    private Shardring ring;

    private Application(String name) {
        this.name = name;
    }

    /** The argument is the client name. */
    public static void main(String[] arguments) {
        Application application = new Application(arguments[0]);
        Executor inTurn = Executors.newSingleThreadExecutor();
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(line -> inTurn.execute(() -> System.out.println(application.answer(line.split(" ", 5)))));
        Runtime.getRuntime().halt(0);
    }

    private String answer(String[] order) {
        try {
            switch (order[0]) {
                case "join" -> join(nodes(order[1]));
                case "load" ->
                    load(
                            Long.parseLong(order[1]),
                            Long.parseLong(order[2]),
                            Long.parseLong(order[3]),
                            Path.of(order[4]));
                case "reshard" -> ring.resharding().reshard(ReshardRequest.to(nodes(order[1])));
                case "reverse" -> ring.resharding().reverse();
                default -> throw new IllegalArgumentException(order[0]);
            }
            return Instance.DONE;
        } catch (IOException | RuntimeException e) {
            e.printStackTrace();
            return e.toString().replace('\n', ' ');
        }
    }

    private void join(List<NodeSettings> nodes) {
        ShardringSettings.Builder settings = ShardringSettings.builder()
                .clientName(name)
                .virtualNodes(Nodes.VIRTUAL_NODES)
                .reshard(ReshardSettings.DEFAULTS.withKeysPerSecond(KEYS_PER_SECOND));
        nodes.forEach(settings::node);
        ring = Shardring.create(settings.build());
    }

    private void load(long clockOffset, long process, long seed, Path file) throws IOException {
        Journal journal = new Journal(file);
        AtomicLong ids = new AtomicLong(process * IDS_PER_PROCESS);
        for (int i = 0; i < THREADS; i++) {
            new Thread(new Load(ring.connect().async(), journal, new Clock(clockOffset), ids, new Random(seed + i)))
                    .start();
        }
    }

    /** Nodes as one word of an order. */
    static String word(List<NodeSettings> nodes) {
        return String.join(
                ";",
                nodes.stream()
                        .map(node -> node.name() + "=" + node.weight() + "=" + node.url())
                        .toList());
    }

    private static List<NodeSettings> nodes(String word) {
        return Stream.of(word.split(";"))
                .map(node -> node.split("=", 3))
                .map(node -> NodeSettings.of(node[2]).named(node[0]).weighted(Integer.parseInt(node[1])))
                .toList();
    }
}
