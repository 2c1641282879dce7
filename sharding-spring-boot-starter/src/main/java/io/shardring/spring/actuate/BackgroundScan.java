package io.shardring.spring.actuate;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.shardring.node.Futures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** Runs one scan at a time, on a thread of its own, for any number of requests. A scan ends with its ring. */
final class BackgroundScan<T> {
    /** Requests wait until a scan is this old, so that a small ring needs only one. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** Counted from when a result is first shown, so that no scan is in vain. */
    private static final Duration KEPT = Duration.ofMinutes(1);

    private final String threadName;
    private final Function<Consumer<T>, T> scan;
    private @Nullable Run last;

    /** What the scan that started at that time has found, so far or in the end. */
    record Report<T>(String started, @JsonUnwrapped T findings) implements OperationResponseBody {}

    /** The scan blocks, and tells its argument how far it is. */
    BackgroundScan(String threadName, Function<Consumer<T>, T> scan) {
        this.threadName = threadName;
        this.scan = scan;
    }

    /** Throws what made the scan fail, if it did. */
    Report<T> report(boolean refresh) {
        return current(refresh).report();
    }

    /** As {@link #report}, but it starts no scan. */
    Optional<Report<T>> latest() {
        return lastRun().map(Run::report);
    }

    private synchronized Optional<Run> lastRun() {
        return Optional.ofNullable(last);
    }

    private synchronized Run current(boolean refresh) {
        if (last == null || (last.result.isDone() && (refresh || last.isSpent()))) {
            last = new Run();
            last.start();
        }
        return last;
    }

    private final class Run {
        private final Instant started = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private final CompletableFuture<T> firstProgress = new CompletableFuture<>();
        private final CompletableFuture<Boolean> overdue =
                new CompletableFuture<Boolean>().completeOnTimeout(true, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        private volatile @Nullable T progress;
        private volatile @Nullable Instant shown;

        void start() {
            result.completeAsync(() -> scan.apply(this::advance), work -> {
                Thread thread = new Thread(work, threadName);
                thread.setDaemon(true);
                thread.start();
            });
        }

        private void advance(T step) {
            progress = step;
            firstProgress.complete(step);
        }

        boolean isSpent() {
            Instant first = shown;
            return first != null
                    && (result.isCompletedExceptionally() || first.plus(KEPT).isBefore(Instant.now()));
        }

        Report<T> report() {
            CompletableFuture.anyOf(result, CompletableFuture.allOf(overdue, firstProgress))
                    .handle((ignored, failure) -> true)
                    .join();
            T latest = progress;
            if (!result.isDone() && latest != null) {
                return new Report<>(started.toString(), latest);
            }
            if (shown == null) {
                shown = Instant.now();
            }
            return new Report<>(started.toString(), Futures.join(result));
        }
    }
}
