package io.shardring.node;

import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.util.concurrent.CompletableFuture;

/** Something that sends a request to one node. Redis's own errors are replies. */
@FunctionalInterface
public interface Caller {

    CompletableFuture<Reply> call(Request request);

    /** Sends a command, whose arguments are as for {@link Request#of}. */
    default CompletableFuture<Reply> ask(Object... command) {
        return call(Request.of(command));
    }
}
