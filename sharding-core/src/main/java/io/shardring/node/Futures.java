package io.shardring.node;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The few ways in which the router combines futures. */
public final class Futures {
    private Futures() {}

    /** Completes when every future has, whether or not it failed. */
    public static CompletableFuture<Boolean> settled(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture[]::new))
                .handle((ignored, failure) -> true);
    }

    /** Every result in order, once all have come; or a failure, once all have ended. */
    public static <T> CompletableFuture<List<T>> all(List<? extends CompletableFuture<T>> futures) {
        return settled(futures)
                .thenApply(
                        ignored -> futures.stream().map(CompletableFuture::join).toList());
    }

    /** The failure without the wrapping that futures add. */
    public static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** How a finished future failed, or null if it did not. */
    public static @Nullable Throwable failure(CompletableFuture<?> finished) {
        return finished.handle((ignored, failure) -> failure == null ? null : cause(failure))
                .join();
    }

    /** Turns an exception that is thrown at the start into a failed future. */
    public static <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            return failedFuture(e);
        }
    }

    static boolean isDoneWithin(Future<?> future, Duration time) throws InterruptedException {
        try {
            future.get(time.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | CancellationException e) {
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }

    /** Waits, off the event loop, and throws the failure itself. */
    public static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
