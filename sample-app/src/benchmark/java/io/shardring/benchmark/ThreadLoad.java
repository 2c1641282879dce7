package io.shardring.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * Threads that each make one blocking call after another.
 *
 * @param call is given the number of its thread
 */
record ThreadLoad(int threads, int unitsPerCall, IntConsumer call, Executor executor) implements Load {
    static final Executor PLATFORM_THREADS = Executors.newCachedThreadPool();

    ThreadLoad(int threads, int unitsPerCall, IntConsumer call) {
        this(threads, unitsPerCall, call, PLATFORM_THREADS);
    }

    /** Needs Java 21. */
    ThreadLoad onVirtualThreads() {
        return new ThreadLoad(threads, unitsPerCall, call, new VirtualThreadTaskExecutor());
    }

    @Override
    public Measurement measure(Duration duration) {
        AtomicLong start = new AtomicLong();
        Phaser allRunning = new Phaser(threads) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                start.set(System.nanoTime());
                return false;
            }
        };
        List<CompletableFuture<Histogram>> callers = IntStream.range(0, threads)
                .mapToObj(thread -> CompletableFuture.supplyAsync(
                        () -> {
                            allRunning.arriveAndAwaitAdvance();
                            return callUntil(start.get() + duration.toNanos(), thread);
                        },
                        executor))
                .toList();
        List<Histogram> histograms =
                callers.stream().map(CompletableFuture::join).toList();
        long elapsed = System.nanoTime() - start.get();
        Histogram all = new Histogram(DIGITS);
        histograms.forEach(all::add);
        return Measurement.of(all, unitsPerCall, elapsed);
    }

    private Histogram callUntil(long deadline, int thread) {
        Histogram callNanos = new Histogram(DIGITS);
        long now = System.nanoTime();
        do {
            long before = now;
            call.accept(thread);
            now = System.nanoTime();
            callNanos.recordValue(now - before);
        } while (now - deadline < 0);
        return callNanos;
    }
}
