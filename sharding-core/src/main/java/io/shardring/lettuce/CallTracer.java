package io.shardring.lettuce;

import io.shardring.settings.Address;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/** Makes a span of each caller's command. It is told no key, value or error message, so it can leak none. */
public interface CallTracer {

    /**
     * Runs on the caller's thread, just before the command is routed.
     *
     * @param subscriber the Reactor context of a reactive call; otherwise empty
     * @return null if the call is not sampled
     */
    @Nullable
    Ending start(String command, ContextView subscriber);

    /** Ends one command's span. */
    interface Ending {

        /**
         * Called once, on any thread. It must not block.
         *
         * @param nodes those that the command went to, in name order
         * @param error Redis's error code, such as {@code WRONGTYPE}, or the name of an exception's class
         */
        void end(Map<String, Address> nodes, @Nullable String error);
    }
}
