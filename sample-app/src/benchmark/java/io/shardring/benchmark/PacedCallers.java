package io.shardring.benchmark;

import io.shardring.Shardring;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.springframework.data.redis.RedisConnectionFailureException;

/** Threads that call all three nodes of one ring on a fixed schedule, and time the third apart from the other two. */
final class PacedCallers {
    static final String THIRD = Topologies.NODES.get(2);
    private static final int THREADS = 16;
    private static final int KEYS = 10_000;

    private final Store store;
    private final Dataset data;
    private final boolean[] onThird = new boolean[KEYS];
    private boolean thirdIsDead;

    /**
     * Nanoseconds for each call.
     *
     * @param othersSinceDue also counts the time for which a call was late
     */
    record Times(Histogram others, Histogram othersSinceDue, Histogram third) {
        Times() {
            this(histogram(), histogram(), histogram());
        }

        private static Histogram histogram() {
            return new ConcurrentHistogram(Duration.ofMinutes(10).toNanos(), Load.DIGITS);
        }
    }

    PacedCallers(TemplateStore store) {
        this.store = store;
        data = Dataset.write(store, KEYS, index -> "key:" + index);
        Shardring ring = store.ring();
        for (int i = 0; i < KEYS; i++) {
            onThird[i] = ring.locate(data.keys().get(i)).node().equals(THIRD);
        }
    }

    /** From now on, every call for the third node must fail. */
    void expectThirdDead() {
        thirdIsDead = true;
    }

    /** Offers this many calls a second, evenly spaced. A thread that is late catches up, so none is left out. */
    void run(int rate, Duration duration, Times times) {
        long gap = 1_000_000_000L / rate;
        // Leaves the threads time to start.
        long start = System.nanoTime() + Duration.ofMillis(20).toNanos();
        long end = start + duration.toNanos();
        List<CompletableFuture<Void>> threads = IntStream.range(0, THREADS)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> {
                            for (long due = start + i * gap; due - end < 0; due += THREADS * gap) {
                                callAt(due, times);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        threads.forEach(CompletableFuture::join);
    }

    private void callAt(long due, Times times) {
        while (due - System.nanoTime() > 0) {
            LockSupport.parkNanos(due - System.nanoTime());
        }
        int index = data.randomIndex();
        long start = System.nanoTime();
        boolean served = call(index);
        long done = System.nanoTime();
        Load.check(!(onThird[index] && thirdIsDead), served);
        if (onThird[index]) {
            times.third.recordValue(done - start);
        } else {
            times.others.recordValue(done - start);
            times.othersSinceDue.recordValue(done - due);
        }
    }

    private boolean call(int index) {
        String key = data.keys().get(index);
        String value = data.values().get(index);
        try {
            if (ThreadLocalRandom.current().nextInt(10) == 0) {
                store.set(key, value);
            } else {
                Load.check(value, store.get(key));
            }
            return true;
        } catch (RedisConnectionFailureException e) {
            if (!onThird[index] || !thirdIsDead) {
                throw e;
            }
            return false;
        }
    }
}
