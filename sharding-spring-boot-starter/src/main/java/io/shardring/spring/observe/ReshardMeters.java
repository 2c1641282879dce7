package io.shardring.spring.observe;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.shardring.reshard.ReshardStatus;
import io.shardring.reshard.Resharding;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The progress of a reshard, which is all zeros while there is none. Only while keys move does reading it ask the nodes:
 * once a second at most, and a node that is slow leaves the last figures standing. For any thread.
 */
final class ReshardMeters {
    private static final Duration WAIT = Duration.ofMillis(100);
    private static final long KEEP = TimeUnit.SECONDS.toNanos(1);

    private @Nullable Resharding resharding;
    private @Nullable ReshardStatus last;
    private long nextLook;

    void register(MeterRegistry registry, Tags tags) {
        for (ReshardStatus.State state : ReshardStatus.State.values()) {
            Gauge.builder("shardring.reshard.state", figure(status -> status.state() == state ? 1 : 0))
                    .description("1 for the state that a reshard is in")
                    .tags(tags.and("state", state.name().toLowerCase(Locale.ROOT)))
                    .register(registry);
        }
        Gauge.builder("shardring.reshard.keys.moved", figure(status -> keys(status, status.keysMoved())))
                .description("Keys that the reshard has moved")
                .tags(tags)
                .register(registry);
        Gauge.builder("shardring.reshard.keys.left", figure(status -> keys(status, status.keysLeft())))
                .description("An estimate of the keys that are still to move")
                .tags(tags)
                .register(registry);
        TimeGauge.builder("shardring.reshard.time.left", figure(ReshardMeters::secondsLeft), TimeUnit.SECONDS)
                .description("An estimate at the present rate")
                .tags(tags)
                .register(registry);
    }

    synchronized void follow(Resharding running) {
        resharding = running;
        last = null;
        nextLook = System.nanoTime();
    }

    /** A status that has a message and no counts could not be read, and its zeros must not pass for a finished move. */
    private static double keys(ReshardStatus status, long count) {
        return status.message() != null && status.keysMoved() + status.keysLeft() == 0 ? Double.NaN : count;
    }

    private static double secondsLeft(ReshardStatus status) {
        return Objects.<Number>requireNonNullElse(status.secondsLeft(), Double.NaN)
                .doubleValue();
    }

    private Supplier<Number> figure(ToDoubleFunction<ReshardStatus> part) {
        return () -> {
            ReshardStatus status = status();
            return status == null ? 0 : part.applyAsDouble(status);
        };
    }

    private synchronized @Nullable ReshardStatus status() {
        if (resharding != null && System.nanoTime() - nextLook >= 0) {
            last = resharding.statusWithin(WAIT, last).join();
            nextLook = System.nanoTime() + KEEP;
        }
        return last;
    }
}
