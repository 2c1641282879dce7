package io.shardring.node;

import io.lettuce.core.RedisCommandInterruptedException;
import io.lettuce.core.RedisException;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The one thread that owns a ring's connections and routing state, so that none of it needs a lock.
 *
 * <p>Callers leave work in an inbox. The loop takes all that is waiting, then writes once to each connection that got
 * something. No timer is involved, so a lone call leaves at once.
 */
public final class Loop implements Executor {
    /** The pace of all periodic checks. */
    public static final Duration TICK = Duration.ofMillis(50);

    private static final System.Logger LOG = System.getLogger(Loop.class.getName());

    /** A busy inbox must not keep the loop from reading replies. */
    private static final int MAX_PER_TURN = 2048;

    private final EventLoop eventLoop;
    private final Queue<Runnable> inbox = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> flushes = new ArrayDeque<>();
    private final AtomicBoolean awake = new AtomicBoolean();
    private final List<Runnable> checks = new CopyOnWriteArrayList<>();
    private final Runnable turn = this::turn;
    private final Spinner spinner = new Spinner();

    Loop(EventLoop eventLoop) {
        this.eventLoop = eventLoop;
        checks.add(spinner::tick);
        // One timer for all, so that an idle loop wakes as rarely as it can.
        eventLoop.scheduleWithFixedDelay(
                () -> checks.forEach(Loop::guarded), TICK.toNanos(), TICK.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Runs the work on the loop, after all that was left before it. For any thread. */
    @Override
    public void execute(Runnable work) {
        leave(work);
        wake();
    }

    /** Like {@link #execute}, for a caller who knows that something else will wake the loop. */
    public void leave(Runnable work) {
        inbox.add(work);
    }

    /** Starts work on the loop, from any thread. */
    public <T> CompletableFuture<T> submit(Supplier<CompletableFuture<T>> work) {
        return CompletableFuture.supplyAsync(work, this).thenCompose(started -> started);
    }

    /** Starts work on the loop and waits for it, from another thread. It throws the work's own failure. */
    public <T> T await(Supplier<CompletableFuture<T>> work) {
        CompletableFuture<T> result = submit(work);
        try {
            while (!Futures.isDoneWithin(result, Duration.ofSeconds(1))) {
                if (eventLoop.isShuttingDown()) {
                    throw new RedisException("Shardring is closed");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RedisCommandInterruptedException(e);
        }
        return Futures.join(result);
    }

    /** Does the work for all items at once, and waits until each has ended, well or not. */
    public <I, T> List<CompletableFuture<T>> awaitEach(List<I> items, Function<I, CompletableFuture<T>> work) {
        return await(() -> {
            List<CompletableFuture<T>> started = items.stream()
                    .map(item -> Futures.start(() -> work.apply(item)))
                    .toList();
            return Futures.settled(started).thenApply(ignored -> started);
        });
    }

    /** As {@link #awaitEach}, but it gives the results, or throws the first failure. */
    public <I, T> List<T> awaitAll(List<I> items, Function<I, CompletableFuture<T>> work) {
        return awaitEach(items, work).stream().map(Futures::join).toList();
    }

    /** Waits, on another thread. */
    public void sleep(Duration time) {
        await(() -> after(time));
    }

    /** For any thread. */
    public void wake() {
        if (!awake.get() && awake.compareAndSet(false, true) && !eventLoop.isShuttingDown()) {
            eventLoop.execute(turn);
        }
    }

    public Spinner spinner() {
        return spinner;
    }

    public boolean isCurrentThread() {
        return eventLoop.inEventLoop();
    }

    /** Completes on the loop after the delay. */
    public CompletableFuture<Boolean> after(Duration delay) {
        CompletableFuture<Boolean> due = new CompletableFuture<>();
        eventLoop.schedule(() -> due.complete(true), delay.toNanos(), TimeUnit.NANOSECONDS);
        return due;
    }

    /** Runs the check every {@link #TICK}. Ticks that a pause swallowed are not made up, so counting them is safe. */
    public void everyTick(Runnable check) {
        checks.add(check);
    }

    static long ticks(Duration duration) {
        return duration.dividedBy(TICK) + 1;
    }

    /** For sockets that share this thread. */
    public EventLoop eventLoop() {
        return eventLoop;
    }

    /** Runs it at the end of this turn or the next, after the work in the inbox. Only on the loop. */
    public void flushSoon(Runnable flush) {
        flushes.add(flush);
        wake();
    }

    private void turn() {
        Runnable work;
        int taken = 0;
        for (; taken < MAX_PER_TURN && (work = inbox.poll()) != null; taken++) {
            guarded(work);
        }
        boolean worked = taken > 0 || !flushes.isEmpty();
        while ((work = flushes.poll()) != null) {
            guarded(work);
        }
        if (spinner.afterTurn(taken, worked) && !eventLoop.isShuttingDown()) {
            // Unlike a plain task, a scheduled one lets Netty look at the sockets first.
            eventLoop.schedule(turn, 0, TimeUnit.NANOSECONDS);
            return;
        }
        // Clear the flag before the last look, or a late command is never sent.
        awake.set(false);
        if (!inbox.isEmpty()) {
            wake();
        }
    }

    /** Runs one task of many, whose failure must not cost the others their turn. */
    public static void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            LOG.log(System.Logger.Level.ERROR, "A task failed on one of Shardring's threads", e);
        }
    }
}
