package io.shardring.routing;

import io.shardring.node.Loop;

/** A thread that gives callers their outcomes. Their callbacks run on it, and must not wait for what only it can give. */
public class OutcomeThread extends Thread {
    private final Loop loop;

    OutcomeThread(Loop loop, Runnable work, String name) {
        super(work, "shardring-" + name);
        this.loop = loop;
        setDaemon(true);
    }

    /** Whether this thread is one, of any ring. */
    public static boolean isCurrent() {
        return Thread.currentThread() instanceof OutcomeThread;
    }

    /** Whether this thread is one of the ring that has this event loop. */
    static boolean isCurrent(Loop loop) {
        return Thread.currentThread() instanceof OutcomeThread current && current.loop == loop;
    }
}
