package io.shardring.benchmark;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A connected application that makes no calls. Its unit is a second. */
final class IdleLoad implements Load {
    // Keeps threads that have ended, so that the sum never falls.
    private final Map<Long, Long> nanosByThread = new HashMap<>();

    IdleLoad(Store store) {
        KeyLoads.write(store);
    }

    @Override
    public Measurement measure(Duration duration) {
        Schedule.sleepUntil(System.nanoTime() + duration.toNanos());
        return new Measurement(1, 0, 0, (double) duration.toNanos() / 1e9, 0, 0);
    }

    /** The process's own count moves in steps of 10 ms, so this adds up the Java threads other than the benchmark's. */
    @Override
    @SuppressWarnings("deprecation") // threadId() needs Java 19.
    public long cpuNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        for (long id : threads.getAllThreadIds()) {
            nanosByThread.merge(id, Math.max(0, threads.getThreadCpuTime(id)), Math::max);
        }
        nanosByThread.remove(Thread.currentThread().getId());
        return nanosByThread.values().stream().mapToLong(Long::longValue).sum();
    }
}
