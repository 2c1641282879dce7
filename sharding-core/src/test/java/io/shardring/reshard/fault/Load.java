package io.shardring.reshard.fault;

import io.lettuce.core.api.async.RedisAsyncCommands;
import io.shardring.error.ShardringException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One thread's endless random calls, alone and in pipelines. */
record Load(RedisAsyncCommands<String, String> redis, Journal journal, Clock clock, AtomicLong ids, Random random)
        implements Runnable {
    /** Instances race for these. They change all the time, so that no key gathers many calls of unknown outcome. */
    private static final int HOT_KEYS = 24;

    private static final long HOT_KEY_STEP_MILLIS = 100;

    /** These mostly lie still, and are left to the mover. */
    static final List<String> COLD_KEYS =
            IntStream.range(0, 2000).mapToObj(i -> "cold" + i).toList();

    /** Written values lie so far apart that increments never lead from one to another. */
    private static final long VALUE_GAP = 10_000;

    private static final long PAUSE_NANOS = 5 * Clock.MILLISECOND;

    @Override
    public void run() {
        while (true) {
            long pipeline = ids.incrementAndGet();
            List<Operation> calls = Stream.generate(() -> choose(pipeline))
                    .limit(random.nextBoolean() ? 1 : 2 + random.nextInt(60))
                    .toList();
            journal.write(calls);
            List<CompletableFuture<Operation>> sent =
                    calls.stream().map(call -> send(redis, clock, call)).toList();
            journal.write(sent.stream().map(CompletableFuture::join).toList());
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    private Operation choose(long pipeline) {
        long id = ids.incrementAndGet();
        String key = random.nextBoolean()
                ? "hot" + (clock.millis() / HOT_KEY_STEP_MILLIS + random.nextInt(HOT_KEYS))
                : COLD_KEYS.get(random.nextInt(COLD_KEYS.size()));
        Verb verb = Verb.values()[random.nextInt(Verb.values().length)];
        long life = random.nextBoolean() ? random.nextInt(2000) : 3_600_000;
        Entry argument = new Entry(id * VALUE_GAP, clock.millis() + life);
        return new Operation(id, pipeline, key, verb, argument, clock.now(), Long.MAX_VALUE, Operation.UNKNOWN);
    }

    /** Gives the call with its outcome. A failure that is not Shardring's own counts as a reply, which fits nothing. */
    static CompletableFuture<Operation> send(RedisAsyncCommands<String, String> redis, Clock clock, Operation call) {
        return call.verb()
                .send(redis, call.key(), call.argument())
                .toCompletableFuture()
                .handle((reply, failure) -> call.ended(
                        clock.now(),
                        failure instanceof ShardringException known
                                ? known.mayHaveRun() ? Operation.UNKNOWN : Operation.NOT_RUN
                                : String.valueOf(failure == null ? reply : failure)));
    }
}
