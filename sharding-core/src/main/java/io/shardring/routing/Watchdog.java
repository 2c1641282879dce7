package io.shardring.routing;

import io.shardring.command.Options;
import io.shardring.node.Loop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.NonBlocking;

/** Enforces every deadline, from a thread of its own, so that a stalled event loop cannot hang its callers. */
final class Watchdog {
    /** The newest call that no sweep has seen. Each links to the one before it. */
    private final AtomicReference<@Nullable Deadline> newest = new AtomicReference<>();

    private final List<Deadline> open = new ArrayList<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(Sweeper::new);
    private final Loop loop;

    Watchdog(Loop loop) {
        this.loop = loop;
        thread.scheduleWithFixedDelay(this::sweep, 0, Loop.TICK.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Callbacks of late calls run here, and must not wait for the room that only this thread can free. */
    private static final class Sweeper extends Thread implements NonBlocking {
        Sweeper(Runnable work) {
            super(work, "shardring-watchdog");
            setDaemon(true);
        }
    }

    static boolean isCurrentThread() {
        return Thread.currentThread() instanceof Sweeper;
    }

    /** For any thread. */
    void watch(Deadline deadline) {
        do {
            deadline.earlier = newest.get();
        } while (!newest.compareAndSet(deadline.earlier, deadline));
    }

    private synchronized List<Call> sweep() {
        int known = open.size();
        for (Deadline arrival = newest.getAndSet(null); arrival != null; ) {
            Deadline deadline = arrival;
            arrival = deadline.earlier;
            if (deadline.isOpen()) {
                deadline.earlier = null;
                open.add(deadline);
            }
        }
        Collections.reverse(open.subList(known, open.size()));
        List<Call> calls = new ArrayList<>();
        open.removeIf(deadline -> {
            Call call = deadline.check();
            return call == null || !calls.add(call);
        });
        if (!calls.isEmpty()) {
            // A pipeline that is still open has not woken the loop.
            loop.wake();
        }
        return calls;
    }

    /** Ends the calls that block, waits for the others, whose deadlines bound the wait, and stops. */
    void finish() {
        thread.shutdown();
        for (List<Call> calls = sweep(); !calls.isEmpty(); calls = sweep()) {
            calls.stream()
                    .filter(call -> Options.waitNanos(call.command()) > 0)
                    .forEach(call -> call.giveUp("before Shardring was closed"));
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }
}
