package io.shardring.error;

import io.lettuce.core.RedisCommandExecutionException;
import org.jspecify.annotations.Nullable;

/** The node that a call needs cannot be reached, its connection broke, or it takes no such command now. */
public final class NodeUnavailableException extends ShardringException {
    private final String node;
    private final String reason;

    public NodeUnavailableException(String node, String reason, boolean mayHaveRun, @Nullable Throwable cause) {
        super(
                "Node \"" + node + "\" is unavailable: " + reason + ". "
                        + (cause instanceof RedisCommandExecutionException && !mayHaveRun
                                ? "The command did not run."
                                : outcome(mayHaveRun)),
                mayHaveRun,
                cause);
        this.node = node;
        this.reason = reason;
    }

    /** Why, as part of a sentence. */
    public String reason() {
        return reason;
    }

    /** The node's name. */
    public String node() {
        return node;
    }
}
