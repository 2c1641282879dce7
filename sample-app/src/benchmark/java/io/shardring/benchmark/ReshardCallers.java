package io.shardring.benchmark;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.springframework.dao.DataAccessException;

/** Threads that read and write through a reshard. Each has keys of its own, and so knows what they must hold. */
final class ReshardCallers {
    private static final int THREADS = 16;

    private final Store store;
    private final int[] versions;
    private final AtomicLong failures = new AtomicLong();
    private final List<CompletableFuture<Histogram>> threads;
    private volatile boolean recording;
    private volatile boolean stopped;

    ReshardCallers(Store store, int keys) {
        this.store = store;
        versions = new int[keys];
        int share = keys / THREADS;
        threads = IntStream.range(0, THREADS)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> callUntilStopped(i * share, (i + 1) * share), task -> new Thread(task).start()))
                .toList();
    }

    /** Ends the warm-up. */
    void startRecording() {
        recording = true;
    }

    Map<ReshardFigure, Double> stop() {
        stopped = true;
        Histogram all = new Histogram(Load.DIGITS);
        threads.forEach(thread -> all.add(thread.join()));
        if (failures.get() > 0) {
            throw new BenchmarkException(
                    failures + " of " + all.getTotalCount() + " calls failed or read a wrong value.");
        }
        return Map.of(
                ReshardFigure.CALLS,
                (double) all.getTotalCount(),
                ReshardFigure.FAILED_CALLS,
                failures.doubleValue(),
                ReshardFigure.P99_MILLIS,
                all.getValueAtPercentile(99) / 1e6,
                ReshardFigure.LONGEST_MILLIS,
                all.getMaxValue() / 1e6);
    }

    /** Ask only after the stop. */
    int versionAt(int index) {
        return versions[index];
    }

    private Histogram callUntilStopped(int from, int to) {
        Histogram callNanos = new Histogram(Load.DIGITS);
        while (!stopped) {
            long start = System.nanoTime();
            try {
                call(ThreadLocalRandom.current().nextInt(from, to));
            } catch (DataAccessException | BenchmarkException e) {
                if (failures.getAndIncrement() == 0) {
                    e.printStackTrace(System.err);
                }
            }
            if (recording) {
                callNanos.recordValue(System.nanoTime() - start);
            }
        }
        return callNanos;
    }

    private void call(int index) {
        String key = ReshardData.key(index);
        if (ThreadLocalRandom.current().nextInt(10) == 0) {
            store.set(key, ReshardData.value(index, ++versions[index]));
        } else if (!ReshardData.value(index, versions[index]).equals(store.get(key))) {
            throw new BenchmarkException("A read of " + key + " did not give its last write.");
        }
    }
}
