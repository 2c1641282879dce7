package io.shardring.benchmark;

import io.shardring.Shardring;
import java.time.Duration;
import org.HdrHistogram.Histogram;
import org.springframework.data.redis.RedisConnectionFailureException;

/** Threads that call all three nodes of one ring on a fixed schedule, and time the third apart from the other two. */
final class PacedCallers {
    static final String THIRD = Topologies.NODES.get(2);
    private static final int KEYS = 10_000;

    private final Store store;
    private final Dataset data;
    private final boolean[] onThird = new boolean[KEYS];
    private boolean thirdIsDead;

    /**
     * Nanoseconds for each call.
     *
     * @param othersSinceDue also counts the time for which a call was late
     */
    record Times(Histogram others, Histogram othersSinceDue, Histogram third) {
        Times() {
            this(PacedLoads.histogram(), PacedLoads.histogram(), PacedLoads.histogram());
        }
    }

    PacedCallers(TemplateStore store) {
        this.store = store;
        data = Dataset.write(store, KEYS, index -> "key:" + index);
        Shardring ring = store.ring();
        for (int i = 0; i < KEYS; i++) {
            onThird[i] = ring.locate(data.keys().get(i)).node().equals(THIRD);
        }
    }

    /** From now on, every call for the third node must fail. */
    void expectThirdDead() {
        thirdIsDead = true;
    }

    /** Offers this many calls a second. */
    void run(int rate, Duration duration, Times times) {
        Schedule.start(rate, duration, due -> callAt(due, times)).join();
    }

    private void callAt(long due, Times times) {
        int index = data.randomIndex();
        long start = System.nanoTime();
        boolean served = call(index);
        long done = System.nanoTime();
        Load.check(!(onThird[index] && thirdIsDead), served);
        if (onThird[index]) {
            times.third.recordValue(done - start);
        } else {
            times.others.recordValue(done - start);
            times.othersSinceDue.recordValue(done - due);
        }
    }

    private boolean call(int index) {
        try {
            KeyLoads.getOrSet(store, data, index);
            return true;
        } catch (RedisConnectionFailureException e) {
            if (!onThird[index] || !thirdIsDead) {
                throw e;
            }
            return false;
        }
    }
}
