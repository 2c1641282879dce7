package io.shardring.node;

import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An exchange whose reply is a future. Redis's own errors are replies. */
public class Step extends CompletableFuture<Reply> implements Exchange {
    private final Request request;

    private final boolean routed;

    public Step(Request request, boolean routed) {
        this.request = request;
        this.routed = routed;
    }

    @Override
    public boolean isRouted() {
        return routed;
    }

    @Override
    public @Nullable Request begin() {
        return request;
    }

    @Override
    public void answer(Reply reply) {
        complete(reply);
    }

    @Override
    public void fail(RuntimeException failure) {
        completeExceptionally(failure);
    }
}
