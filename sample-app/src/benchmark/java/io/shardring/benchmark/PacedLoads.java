package io.shardring.benchmark;

import static io.shardring.benchmark.Load.check;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Calls at a fixed rate. Each is timed from when it was due, so the wait behind a slow one counts. */
final class PacedLoads {
    private static final int MODERATE_RATE = 6_000;
    private static final int SMALL_RATE = 2_000;
    private static final int SMALL_KEYS = 1_000;
    private static final int LARGE_RATE = 100;
    private static final int LARGE_BYTES = 1_000_000;

    private PacedLoads() {}

    static Load moderate(Store store) {
        return paced(store, KeyLoads.write(store), MODERATE_RATE);
    }

    /** Times small calls to two nodes while the third sends large replies. Those are paced too, so all get as many. */
    static Load besideLargeReplies(Store store) {
        String key = "large";
        String value = Dataset.padded(key, LARGE_BYTES);
        store.set(key, value);
        List<String> elsewhere = Stream.iterate(0, i -> i + 1)
                .map(i -> "small:" + i)
                .filter(CrossNodeLoads.apartFrom(key))
                .limit(SMALL_KEYS)
                .toList();
        Load small = paced(store, Dataset.write(store, SMALL_KEYS, elsewhere::get), SMALL_RATE);
        return duration -> {
            CompletableFuture<Void> large = Schedule.start(LARGE_RATE, duration, due -> check(value, store.get(key)));
            Measurement measurement = small.measure(duration);
            large.join();
            return measurement;
        };
    }

    private static Load paced(Store store, Dataset data, int rate) {
        return duration -> {
            Histogram callNanos = histogram();
            long start = System.nanoTime();
            Schedule.start(rate, duration, due -> {
                        KeyLoads.getOrSet(store, data, data.randomIndex());
                        callNanos.recordValue(System.nanoTime() - due);
                    })
                    .join();
            return Measurement.of(callNanos, 1, System.nanoTime() - start);
        };
    }

    /** For nanoseconds, from any thread. */
    static Histogram histogram() {
        return new ConcurrentHistogram(Duration.ofMinutes(10).toNanos(), Load.DIGITS);
    }
}
