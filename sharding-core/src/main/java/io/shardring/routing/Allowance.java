package io.shardring.routing;

import io.lettuce.core.RedisCommandInterruptedException;
import io.shardring.error.OverloadedException;
import io.shardring.resp.Request;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Bounds the memory of the calls that wait for one node, so that a slow node can exhaust neither heap nor others. */
final class Allowance {
    /** About what a call's objects take, apart from its arguments. */
    private static final int OVERHEAD = 768;

    private static final int MIN_BYTES = 2 << 20;
    private static final int MAX_BYTES = 1 << 30;

    private final String owner;
    private final int bytes;
    private final Semaphore free;

    /** One of so many equal parts of an eighth of the heap. */
    Allowance(String owner, int parts) {
        this.owner = owner;
        bytes = (int)
                Math.max(MIN_BYTES, Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 8 / parts));
        free = new Semaphore(bytes);
    }

    /** A request larger than the allowance takes all of it. */
    private int cost(Request request) {
        return (int) Math.min(bytes, size(request));
    }

    /** About the memory that a call takes. */
    static long size(Request request) {
        return (long) request.frame().length() + OVERHEAD;
    }

    boolean isHalfFull() {
        return free.availablePermits() < bytes / 2;
    }

    boolean tryTake(Request request) {
        return free.tryAcquire(cost(request));
    }

    /** Waits up to this long for room. */
    void take(Request request, Duration wait) {
        try {
            if (!free.tryAcquire(cost(request), wait.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new OverloadedException("The queue for " + owner + " is full, at " + (bytes >> 20)
                        + " MB. Keep fewer calls in flight, or look at why they are slow");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RedisCommandInterruptedException(e);
        }
    }

    void release(Request request) {
        free.release(cost(request));
    }
}
