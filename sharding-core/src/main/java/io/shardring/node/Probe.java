package io.shardring.node;

import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.settings.NodeConfig;
import java.util.concurrent.CompletableFuture;

/** A short-lived connection that carries no user's command: for looking at a server that may not be a node yet. */
public final class Probe implements Caller, AutoCloseable {
    private final Dialer dialer;
    private final CompletableFuture<Link> link;

    /** Starts to connect. For any thread. */
    public Probe(Dialer dialer, NodeConfig server, String name) {
        this.dialer = dialer;
        link = dialer.dial(server, name);
    }

    @Override
    public CompletableFuture<Reply> call(Request request) {
        return link.thenCompose(open -> open.within(dialer.timeout(), open.call(request)));
    }

    /** For any thread. */
    @Override
    public void close() {
        link.thenAcceptAsync(open -> open.close("its work is done"), dialer.loop());
    }
}
