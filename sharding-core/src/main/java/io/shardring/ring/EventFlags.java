package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Caller;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A node's setting for key events. */
public final class EventFlags {
    public static final String SETTING = "notify-keyspace-events";
    public static final Request GET = Request.of("CONFIG", "GET", SETTING);

    private EventFlags() {}

    /** The flags in a reply to {@link #GET}. */
    public static String of(Reply setting) {
        List<Reply> pair = setting.elements();
        return pair.isEmpty() ? "" : pair.get(1).text();
    }

    /** Turns these events on, on top of the node's own. */
    public static CompletableFuture<Reply> add(Caller node, String flags) {
        return node.call(GET)
                .thenCompose(own ->
                        own.isError() ? completedFuture(own) : node.ask("CONFIG", "SET", SETTING, of(own) + flags));
    }
}
