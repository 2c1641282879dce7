package io.shardring.error;

import io.lettuce.core.RedisException;
import org.jspecify.annotations.Nullable;

/** A call that Shardring could not complete. The message says what happened, where, and what to do. */
public abstract class ShardringException extends RedisException {
    private final boolean mayHaveRun;

    ShardringException(String message, boolean mayHaveRun, @Nullable Throwable cause) {
        super(message, cause);
        this.mayHaveRun = mayHaveRun;
    }

    /** Whether Redis may have applied some or all of the command. If not, it is safe to send again. */
    public boolean mayHaveRun() {
        return mayHaveRun;
    }

    static String outcome(boolean mayHaveRun) {
        return mayHaveRun ? "The command was sent, so it may have run: outcome unknown." : "The command was not sent.";
    }
}
