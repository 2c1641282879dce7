package io.shardring.routing;

import reactor.core.scheduler.NonBlocking;

/** A thread that gives callers their outcomes. Their callbacks run on it, and must not wait for what only it can give. */
final class OutcomeThread extends Thread implements NonBlocking {

    OutcomeThread(Runnable work, String name) {
        super(work, "shardring-" + name);
        setDaemon(true);
    }

    static boolean isCurrent() {
        return Thread.currentThread() instanceof OutcomeThread;
    }
}
