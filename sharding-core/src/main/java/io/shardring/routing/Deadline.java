package io.shardring.routing;

import io.shardring.node.Traffic;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** When a call must have its outcome. It lets go of a finished call, which the watchdog's queue would keep alive. */
final class Deadline implements Runnable {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long ORIGIN = System.nanoTime();

    private volatile @Nullable Call call;
    private volatile long at = NEVER;
    /** The watchdog's list of new calls. */
    @Nullable
    Deadline earlier;

    private long span;
    private long started;
    private boolean waits;

    Deadline(Call call) {
        this.call = call;
    }

    private static long now() {
        return System.nanoTime() - ORIGIN;
    }

    /** Allows the timeout, and on top of it the time that the command may wait in Redis. */
    void start(long timeoutNanos, long waitNanos) {
        span = waitNanos > NEVER / 2 ? NEVER : timeoutNanos + waitNanos;
        waits = waitNanos > 0;
        restart();
    }

    /** Stops the clock, for a call that is queued behind a blocking command of its own connection. */
    void suspend() {
        at = NEVER;
    }

    void restart() {
        started = now();
        at = span == NEVER ? NEVER : started + span;
    }

    /** Counts a node's reply that came at this {@link System#nanoTime}, with the time since the clock was started. */
    void countReply(Traffic traffic, long came) {
        if (waits) {
            traffic.answeredUntimed();
        } else {
            traffic.answered(came - ORIGIN - started);
        }
    }

    /** Hands the call to its session, on the event loop, unless it has timed out while the loop was stalled. */
    @Override
    public void run() {
        Call open = call;
        if (open != null) {
            open.session().accept(open);
        }
    }

    boolean isOpen() {
        return call != null;
    }

    void clear() {
        call = null;
    }

    /** Ends the call if it is late or cancelled. Returns it if it is still open. */
    @Nullable
    Call check() {
        Call open = call;
        if (open != null) {
            open.endIfCancelled();
            if (at <= now()) {
                open.giveUp("within " + TimeUnit.NANOSECONDS.toMillis(span) + " ms");
            }
        }
        return call;
    }
}
