package io.shardring.node;

import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import org.jspecify.annotations.Nullable;

/** A request on its way to one node. Once it has begun, exactly one of the other two methods is called. */
public interface Exchange {

    /** The request, which is about to be written; or null if the sender has given up, and it must never be. */
    @Nullable
    Request begin();

    /** Whether it is right under one epoch only. If that ends before it is written, it fails with {@link Rerouted}. */
    boolean isRouted();

    /** Whether the sender has given up, so that {@link #begin} would give null. */
    default boolean isAbandoned() {
        return false;
    }

    void answer(Reply reply);

    void fail(RuntimeException failure);
}
