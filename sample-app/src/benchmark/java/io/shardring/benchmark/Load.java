package io.shardring.benchmark;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A workload whose data is in place, ready to be run for one contender. */
interface Load {
    /** The precision of the latency histograms. */
    int DIGITS = 2;

    /** Starts calls for this long, and waits for those under way. Throws if one fails or gets a wrong answer. */
    Measurement measure(Duration duration);

    /** The processor time that the client has used so far: all of its JVM's. */
    default long cpuNanos() {
        return cpuNanos(ProcessHandle.current());
    }

    static long cpuNanos(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    }

    /** Releases whatever would burden the next workload. */
    default void release() {}

    static void check(Object expected, @Nullable Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new IllegalStateException(String.format("Expected %.300s, but got %.300s", expected, actual));
        }
    }
}
