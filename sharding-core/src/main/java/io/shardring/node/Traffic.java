package io.shardring.node;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts this instance's commands for one node. The ring's own polls and moves are left out. Only the event loop counts
 * replies and batches, so that costs no atomic operation. Any thread may count a failure, or read.
 */
public final class Traffic {
    /** The upper bounds of the latency buckets. One more bucket has no bound. */
    public static final List<Duration> BUCKETS = IntStream.of(
                    100, 250, 500, 1_000, 2_500, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000, 5_000_000)
            .mapToObj(micros -> Duration.ofNanos(1000L * micros))
            .toList();

    private static final long[] BOUNDS =
            BUCKETS.stream().mapToLong(Duration::toNanos).toArray();
    private static final int NANOS = BOUNDS.length + 1;
    private static final int UNTIMED = NANOS + 1;
    private static final int BATCHES = NANOS + 2;
    private static final int BATCHED = NANOS + 3;
    private static final long WINDOW = TimeUnit.SECONDS.toNanos(1);

    /** The buckets, and then the sums named above. */
    private final AtomicLongArray counts = new AtomicLongArray(BATCHED + 1);

    private final Map<Failure, AtomicLong> failures =
            Stream.of(Failure.values()).collect(Collectors.toUnmodifiableMap(why -> why, why -> new AtomicLong()));
    private volatile Recent recent = new Recent(0, 0, null, null, 0);
    private volatile int queued;
    private int batch;
    private long windowStart = System.nanoTime();
    private long[] before = new long[counts.length()];
    private long failuresBefore;

    /** Why a command did not succeed. */
    public enum Failure {
        /** Redis answered with an error about the command, such as {@code WRONGTYPE}. */
        REPLY,
        UNAVAILABLE,
        TIMEOUT,
        OVERLOADED
    }

    /**
     * The last second.
     *
     * @param p50Millis estimated from the buckets; null if no reply came
     * @param queued how many requests wait to be written or answered
     */
    public record Recent(
            double commandsPerSecond,
            double errorsPerSecond,
            @Nullable Double p50Millis,
            @Nullable Double p99Millis,
            int queued) {}

    /** Counts a reply that came so long after the call. */
    public void answered(long nanos) {
        int bucket = 0;
        while (bucket < BOUNDS.length && nanos > BOUNDS[bucket]) {
            bucket++;
        }
        add(bucket, 1);
        add(NANOS, nanos);
    }

    /** Counts the reply to a command that waits in Redis, whose time says nothing about the node. */
    public void answeredUntimed() {
        add(UNTIMED, 1);
    }

    public void failed(Failure why) {
        requireNonNull(failures.get(why)).incrementAndGet();
    }

    /** Counts a command into the batch that is being written. */
    public void written() {
        batch++;
    }

    void flushed() {
        if (batch > 0) {
            add(BATCHES, 1);
            add(BATCHED, batch);
            batch = 0;
        }
    }

    private void add(int index, long amount) {
        counts.setOpaque(index, counts.getPlain(index) + amount);
    }

    /** How many replies have come. */
    public long commands() {
        return timedWithin(BOUNDS.length) + counts.get(UNTIMED);
    }

    /** How many timed replies came within this bucket's bound. The index after the last bucket counts all. */
    public long timedWithin(int bucket) {
        return IntStream.rangeClosed(0, bucket).mapToLong(counts::get).sum();
    }

    /** The sum of their times. */
    public long totalNanos() {
        return counts.get(NANOS);
    }

    public long failures(Failure why) {
        return requireNonNull(failures.get(why)).get();
    }

    /** How many writes to a socket have carried commands. */
    public long batches() {
        return counts.get(BATCHES);
    }

    public long batchedCommands() {
        return counts.get(BATCHED);
    }

    public int queued() {
        return queued;
    }

    public Recent recent() {
        return recent;
    }

    void tick(int waiting) {
        queued = waiting;
        long now = System.nanoTime();
        if (now - windowStart < WINDOW) {
            return;
        }
        long[] totals =
                IntStream.range(0, counts.length()).mapToLong(counts::get).toArray();
        long[] buckets = IntStream.rangeClosed(0, BOUNDS.length)
                .mapToLong(i -> totals[i] - before[i])
                .toArray();
        long failed = Stream.of(Failure.values()).mapToLong(this::failures).sum();
        double seconds = (now - windowStart) / 1e9;
        recent = new Recent(
                (Arrays.stream(buckets).sum() + totals[UNTIMED] - before[UNTIMED]) / seconds,
                (failed - failuresBefore) / seconds,
                millisAt(0.5, buckets),
                millisAt(0.99, buckets),
                waiting);
        windowStart = now;
        before = totals;
        failuresBefore = failed;
    }

    /** As if a bucket's times were spread evenly over it. */
    static @Nullable Double millisAt(double quantile, long[] buckets) {
        double rank = quantile * Arrays.stream(buckets).sum();
        for (int i = 0; i < buckets.length && rank > 0; rank -= buckets[i++]) {
            if (rank <= buckets[i]) {
                long low = i == 0 ? 0 : BOUNDS[i - 1];
                return (low + (BOUNDS[Math.min(i, BOUNDS.length - 1)] - low) * rank / buckets[i]) / 1e6;
            }
        }
        return null;
    }
}
