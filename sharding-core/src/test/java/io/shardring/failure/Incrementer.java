package io.shardring.failure;

import static io.shardring.failure.Rings.patiently;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.ShardringException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A caller that raises one counter on a thread of its own, until it is closed, and notes the outcomes. */
final class Incrementer implements AutoCloseable {
    private static final long PACE_NANOS = 500_000;

    private final AtomicLong confirmed = new AtomicLong();
    private final AtomicLong unknown = new AtomicLong();
    private final Set<String> failures = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<?> ended;
    private volatile boolean closed;

    Incrementer(Shardring ring, String key) {
        RedisCommands<String, String> redis = ring.connect().sync();
        ended = CompletableFuture.runAsync(() -> run(redis, key), work -> new Thread(work).start());
    }

    private void run(RedisCommands<String, String> redis, String key) {
        while (!closed) {
            try {
                redis.incr(key);
                confirmed.incrementAndGet();
            } catch (ShardringException e) {
                unknown.addAndGet(e.mayHaveRun() ? 1 : 0);
                failures.add(e.getMessage());
            }
            LockSupport.parkNanos(PACE_NANOS);
        }
    }

    /** Waits until some more calls have succeeded. */
    void awaitProgress() {
        long before = confirmed();
        patiently().until(() -> confirmed() > before + 20);
    }

    long confirmed() {
        return confirmed.get();
    }

    /** The most that the counter can be if no call ran twice. */
    long mayHaveRun() {
        return confirmed.get() + unknown.get();
    }

    Set<String> failures() {
        return Set.copyOf(failures);
    }

    @Override
    public void close() {
        closed = true;
        ended.join();
    }
}
