package io.shardring.routing;

import io.shardring.resp.Reply;
import io.shardring.settings.NodeConfig;

/** Takes the outcome of one request, on any thread. A command inside {@code MULTI} can fail after {@code QUEUED}. */
public interface Receiver {

    /** A reply, which may be one of Redis's errors. It must not throw. */
    void answer(Reply reply);

    /** It must not throw. */
    void fail(RuntimeException failure);

    /** Hears, on the calling thread, that the command blocks in Redis. It should run the action when it is cancelled. */
    default void blocks(Runnable onCancel) {}

    /** Hears, on any thread, of each node that the command goes to or is turned away from. */
    default void goesTo(NodeConfig node) {}

    /** Hears, on the calling thread, that a queue is full. It returns true if it will submit the command again itself. */
    default boolean offersAgain() {
        return false;
    }

    /**
     * Whether it decodes a reply, and keeps none of its bytes. A courier's thread may then give it the outcome. Others
     * get theirs from the event loop, the watchdog or the calling thread.
     */
    default boolean decodes() {
        return false;
    }

    /** Whose commands must keep their order. Asked on the calling thread. */
    default Object caller() {
        return Thread.currentThread();
    }

    /** Whether the caller has given up. */
    boolean isCancelled();

    /** Whether the calling thread may be made to wait. Asked on that thread. */
    boolean mayWait();
}
