package io.shardring.proxy;

import io.lettuce.core.RedisCommandExecutionException;
import io.shardring.error.CommandRefusedException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.resp.Reply;

/** Turns the router's failures into error replies. */
final class Errors {
    private Errors() {}

    /** For a transaction in which some command has had Redis's own error. */
    static RuntimeException aborted() {
        return new RedisCommandExecutionException("EXECABORT Transaction discarded because of previous errors.");
    }

    /** Where a node's own error is the cause, such as {@code OOM}, clients know that by its first word. */
    static Reply of(RuntimeException failure) {
        Throwable own = failure instanceof NodeUnavailableException ? failure.getCause() : failure;
        return Reply.error(
                own instanceof RedisCommandExecutionException
                        ? String.valueOf(own.getMessage())
                        : "ERR " + failure.getMessage());
    }

    static Reply ofExec(RuntimeException failure) {
        return failure instanceof CommandRefusedException
                ? Reply.error("EXECABORT Transaction discarded because of: " + failure.getMessage())
                : of(failure);
    }
}
