package io.shardring.routing;

import io.shardring.command.Options;
import io.shardring.node.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import reactor.core.scheduler.NonBlocking;

/** Enforces every deadline, from a thread of its own, so that a stalled event loop cannot hang its callers. */
final class Watchdog {
    private final Queue<Deadline> arrivals = new ConcurrentLinkedQueue<>();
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
        arrivals.add(deadline);
    }

    private synchronized List<Call> sweep() {
        // The size is read once, so that a steady stream of calls cannot keep the sweep from its second half.
        for (int left = arrivals.size(); left > 0; left--) {
            open.add(arrivals.remove());
        }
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
