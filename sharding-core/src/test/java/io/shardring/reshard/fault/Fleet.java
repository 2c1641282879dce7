package io.shardring.reshard.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.settings.NodeSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The application processes of one run, all under load. For any thread. */
final class Fleet implements AutoCloseable {
    static final int SIZE = 3;

    private final List<NodeSettings> configured;
    private final Path directory;
    private final Clock clock;
    private final long seed;
    private final AtomicInteger started = new AtomicInteger();
    private final List<Instance> all = new CopyOnWriteArrayList<>();
    private final List<Instance> serving = new CopyOnWriteArrayList<>();

    /** Every process has these nodes in its settings, however far the ring has moved on when it starts. */
    Fleet(List<NodeSettings> configured, Path directory, Clock clock, long seed) {
        this.configured = configured;
        this.directory = directory;
        this.clock = clock;
        this.seed = seed;
    }

    /** Starts processes until enough serve. */
    void fill() {
        Stream.generate(this::start)
                .limit(SIZE - serving.size())
                .toList()
                .forEach(answer ->
                        assertThat(answer).succeedsWithin(Duration.ofMinutes(3)).isEqualTo(Instance.DONE));
    }

    private CompletableFuture<String> start() {
        int number = started.incrementAndGet();
        Instance instance = new Instance("app" + number, directory);
        all.add(instance);
        return instance.join(configured)
                .thenCompose(answer -> answer.equals(Instance.DONE)
                        ? instance.load(journal(number), clock, number, new Random(seed + number).nextLong())
                        : CompletableFuture.completedFuture(answer))
                .whenComplete((answer, failure) -> serving.add(instance));
    }

    private Path journal(int number) {
        return directory.resolve("app" + number + ".journal");
    }

    Instance any(Random random) {
        List<Instance> now = List.copyOf(serving);
        return now.get(random.nextInt(SIZE * (SIZE - 1)) % now.size());
    }

    void replace(Instance victim) {
        serving.remove(victim);
        victim.close();
        fill();
    }

    /** All calls so far. It is a true history only once the fleet is closed. */
    Stream<Operation> calls() {
        return IntStream.rangeClosed(1, started.get())
                .boxed()
                .flatMap(number -> Journal.read(journal(number)).stream());
    }

    @Override
    public void close() {
        all.forEach(Instance::close);
    }
}
