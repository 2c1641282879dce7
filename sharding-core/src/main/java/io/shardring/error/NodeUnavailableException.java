package io.shardring.error;

import org.jspecify.annotations.Nullable;

/** The node that a call needs cannot be reached, or its connection broke. */
public final class NodeUnavailableException extends ShardringException {
    private final String node;
    private final String reason;

    public NodeUnavailableException(String node, String reason, boolean mayHaveRun, @Nullable Throwable cause) {
        super("Node \"" + node + "\" is unavailable: " + reason + ". " + outcome(mayHaveRun), mayHaveRun, cause);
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
