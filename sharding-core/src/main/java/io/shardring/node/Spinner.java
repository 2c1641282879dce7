package io.shardring.node;

import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers and the event loop yield a few times before they sleep. With a near node, putting a thread to sleep and
 * waking it costs more than all the rest of a call. But yielding wastes time at a steady rate, and loses the core for long
 * beside busy threads, so it is on only while a {@link SpinTrial} finds that it pays.
 */
@SuppressWarnings("ThreadPriorityCheck") // Nothing relies on what a yield does: its effect is measured.
public final class Spinner {
    /** Yields before a caller sleeps. */
    private static final int CALLER_YIELDS = 100;

    /** Turns with no work before the loop sleeps. */
    private static final int LOOP_YIELDS = 30;

    /** With fewer calls in a tick there is little to win, and nothing is measured. */
    private static final int BUSY_CALLS = 100;

    private final SpinTrial trial = new SpinTrial();
    private volatile boolean on;
    private int calls;
    private int idleTurns;
    private long windowStart;

    /** The process's CPU time at the start of this window, or null if that followed a quiet one. */
    private @Nullable Duration cpuAtStart;

    /** For any thread. */
    public boolean isOn() {
        return on;
    }

    /** Returns when the reply has come, or when it is time to sleep. For any thread. */
    public void await(Future<?> reply) {
        for (int i = 0; i < CALLER_YIELDS && !reply.isDone() && on; i++) {
            Thread.yield();
        }
    }

    /** Counts one turn of the loop. Returns whether it should take another before it sleeps. */
    boolean afterTurn(int callsTaken, boolean worked) {
        if (calls < BUSY_CALLS && calls + callsTaken >= BUSY_CALLS) {
            on = trial.spins();
        }
        calls += callsTaken;
        idleTurns = worked ? 0 : idleTurns + 1;
        if (!on || idleTurns > LOOP_YIELDS) {
            return false;
        }
        if (!worked) {
            Thread.yield();
        }
        return true;
    }

    void tick() {
        long now = System.nanoTime();
        Duration cpu = calls < BUSY_CALLS
                ? null
                : ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
        if (cpu != null && cpuAtStart != null) {
            trial.measured(
                    calls * 1e9 / (now - windowStart),
                    (double) cpu.minus(cpuAtStart).toNanos() / calls);
        } else {
            trial.interrupted();
        }
        on = cpu != null && trial.spins();
        cpuAtStart = cpu;
        windowStart = now;
        calls = 0;
    }
}
