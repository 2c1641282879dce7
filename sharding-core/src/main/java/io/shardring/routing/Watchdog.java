package io.shardring.routing;

import io.shardring.command.Options;
import io.shardring.node.Loop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.NonBlocking;

/**
 * Enforces every deadline, from a thread of its own, so that a stalled event loop cannot hang its callers. That thread
 * sleeps while there are no calls.
 */
final class Watchdog {
    private static final System.Logger LOG = System.getLogger(Watchdog.class.getName());

    /** The newest call that no sweep has seen. Each links to the one before it. */
    private final AtomicReference<@Nullable Deadline> newest = new AtomicReference<>();

    private final List<Deadline> open = new ArrayList<>();
    private final Thread thread;
    private final Loop loop;
    private volatile boolean asleep;
    private volatile boolean finished;

    Watchdog(Loop loop) {
        this.loop = loop;
        thread = new Sweeper(loop, this::run);
        thread.start();
    }

    /** Reactor refuses to block on it, since no deadline could end that wait. */
    private static final class Sweeper extends OutcomeThread implements NonBlocking {
        Sweeper(Loop loop, Runnable work) {
            super(loop, work, "watchdog");
        }
    }

    /** For any thread. */
    void watch(Deadline deadline) {
        do {
            deadline.earlier = newest.get();
        } while (!newest.compareAndSet(deadline.earlier, deadline));
        if (asleep) {
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        while (true) {
            try {
                while (!finished) {
                    patrol();
                }
                drain();
                return;
            } catch (RuntimeException | Error e) {
                // Such as a heap that was full for a moment. Without this thread no call would ever time out.
                LOG.log(System.Logger.Level.ERROR, "Shardring's watchdog failed to check deadlines", e);
                pause(Loop.TICK.toNanos());
            }
        }
    }

    private void patrol() {
        pause(Loop.TICK.toNanos());
        boolean quiet = newest.get() == null;
        if (sweep().isEmpty() && quiet) {
            // The flag is set before the last look, so that a new call either is seen or sees the flag.
            asleep = true;
            if (newest.get() == null && !finished) {
                LockSupport.park();
            }
            asleep = false;
        }
    }

    private static void pause(long nanos) {
        // A callback may have set the flag, with which no park would wait.
        Thread.interrupted();
        LockSupport.parkNanos(nanos);
    }

    private List<Call> sweep() {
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

    private void drain() {
        for (List<Call> calls = sweep(); !calls.isEmpty(); calls = sweep()) {
            calls.stream()
                    .filter(call -> Options.waitNanos(call.command()) > 0)
                    .forEach(call -> call.giveUp("before Shardring was closed"));
            pause(TimeUnit.MILLISECONDS.toNanos(1));
        }
    }

    /** Ends the calls that block, waits for the others, whose deadlines bound the wait, and stops. */
    void finish() {
        finished = true;
        LockSupport.unpark(thread);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
