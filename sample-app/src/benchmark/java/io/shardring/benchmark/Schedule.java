package io.shardring.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Makes calls at a fixed rate. */
final class Schedule {
    private static final int THREADS = 16;

    private Schedule() {}

    /**
     * Offers this many calls a second, evenly spaced. A thread that is late catches up, so none is left out.
     *
     * @param call is given the {@link System#nanoTime} at which it was due
     */
    static CompletableFuture<Void> start(int rate, Duration duration, LongConsumer call) {
        long gap = 1_000_000_000L / rate;
        // Leaves the threads time to start.
        long start = System.nanoTime() + Duration.ofMillis(20).toNanos();
        long end = start + duration.toNanos();
        List<CompletableFuture<Void>> threads = IntStream.range(0, THREADS)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> {
                            for (long due = start + i * gap; due - end < 0; due += THREADS * gap) {
                                sleepUntil(due);
                                call.accept(due);
                            }
                        },
                        ThreadLoad.PLATFORM_THREADS))
                .toList();
        return CompletableFuture.allOf(threads.toArray(CompletableFuture<?>[]::new));
    }

    static void sleepUntil(long nanoTime) {
        while (nanoTime - System.nanoTime() > 0) {
            LockSupport.parkNanos(nanoTime - System.nanoTime());
        }
    }
}
