package io.shardring.benchmark;

import static java.util.Objects.requireNonNull;

import io.shardring.Shardring;
import io.shardring.reshard.ReshardRequest;
import io.shardring.reshard.ReshardStatus;
import io.shardring.settings.NodeSettings;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** The JVM of one of Shardring's {@link ReshardRun}s. It replies with one line of figures, and ends. */
public final class ReshardWorker {
    private static final long POLL_MILLIS = 10;

    private final TemplateStore store;
    private final Shardring ring;
    private final List<String> addresses;
    private final Map<ReshardFigure, Double> figures = new EnumMap<>(ReshardFigure.class);

    private ReshardWorker(TemplateStore store, List<String> addresses) {
        this.store = store;
        this.addresses = addresses;
        ring = store.ring();
    }

    /** Takes the run, the number of keys, the callers' warm-up, and the four servers' addresses. */
    public static void main(String[] args) {
        LoggingSystem.get(Worker.class.getClassLoader()).setLogLevel(null, LogLevel.WARN);
        List<String> addresses = List.of(args).subList(3, args.length);
        // Exits outright, because the callers' threads would keep the JVM alive.
        try (TemplateStore store = SpringClients.starter(addresses.subList(0, Topologies.NODES.size()))) {
            ReshardWorker worker = new ReshardWorker(store, addresses);
            worker.run(
                    ReshardRun.valueOf(args[0]), new ReshardData(Integer.parseInt(args[1])), Duration.parse(args[2]));
            System.out.println(Worker.REPLY + ReshardFigure.toLine(worker.figures));
        } catch (InterruptedException | RuntimeException | Error e) {
            e.printStackTrace(System.err);
            System.exit(1);
        }
        System.exit(0);
    }

    private void run(ReshardRun run, ReshardData data, Duration warmup) throws InterruptedException {
        data.write(store.redis().opsForValue()::multiSet);
        IntUnaryOperator versions = index -> 0;
        if (run == ReshardRun.CALLERS) {
            ReshardCallers callers = new ReshardCallers(store, data.size());
            Thread.sleep(warmup.toMillis());
            callers.startRecording();
            grow();
            figures.putAll(callers.stop());
            versions = callers::versionAt;
        } else if (run == ReshardRun.HEAP) {
            RetainedHeap heap = new RetainedHeap();
            grow();
            figures.putAll(heap.stop());
        } else {
            grow();
        }
        List<Long> counts = ring.status().nodes().stream()
                .map(node -> requireNonNull(node.keys()))
                .toList();
        figures.put(
                ReshardFigure.MOVED_KEYS, counts.get(Topologies.NODES.size()).doubleValue());
        data.checkCount(counts.stream().mapToLong(Long::longValue).sum());
        data.check(store, versions);
    }

    private void grow() throws InterruptedException {
        ReshardRequest request = ReshardRequest.to(IntStream.range(0, addresses.size())
                .mapToObj(i -> NodeSettings.of(addresses.get(i)).named(Topologies.GROWN.get(i)))
                .toList());
        long asked = System.nanoTime();
        ring.resharding().reshard(request);
        long moving = System.nanoTime();
        for (ReshardStatus status = ring.resharding().status();
                status != null;
                status = ring.resharding().status()) {
            if (status.message() != null) {
                throw new BenchmarkException("The move is in trouble: " + status.message());
            }
            TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
        }
        long done = System.nanoTime();
        figures.put(ReshardFigure.REQUEST_SECONDS, (done - asked) / 1e9);
        figures.put(ReshardFigure.MOVE_SECONDS, (done - moving) / 1e9);
    }
}
