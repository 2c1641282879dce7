package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Link;
import io.shardring.resp.Request;
import io.shardring.settings.CrossTag;
import io.shardring.settings.ShardringSettings;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Keeps the epoch that this instance has acknowledged in the names of all its data connections. */
public final class Names {
    private final ShardringSettings settings;
    private final String instance = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());

    /** Each named connection, with the command that renames it. */
    private final Map<Link, Function<String, Request>> links = new HashMap<>();

    private volatile ConnectionName current;

    Names(ShardringSettings settings) {
        this.settings = settings;
        current = name(0, true);
    }

    private ConnectionName name(long epoch, boolean ready) {
        String state =
                settings.crossTag() == CrossTag.WARN ? ConnectionName.WARN : ready ? "" : ConnectionName.NOT_READY;
        return new ConnectionName(settings.database(), epoch, settings.revision(), instance, state);
    }

    /** For any thread. */
    public ConnectionName current() {
        return current;
    }

    /** A name for a connection that carries no data commands. For any thread. */
    public String auxiliary() {
        return withClientName(ConnectionName.AUXILIARY + instance);
    }

    /** The name of a connection that has not read the record yet. */
    String initial() {
        return withClientName(name(0, true).text());
    }

    private String withClientName(String own) {
        return settings.clientName() == null ? own : own + ":" + settings.clientName();
    }

    /** Gives a new connection its first name. Returns the command that worked, or nothing if the server allows none. */
    CompletableFuture<Optional<Function<String, Request>>> introduce(Link link) {
        Function<String, Request> setName = name -> Request.of("CLIENT", "SETNAME", name);
        // No ACL can forbid HELLO.
        Function<String, Request> hello = name -> Request.of("HELLO", 3, "SETNAME", name);
        return link.call(setName.apply(initial()))
                .thenCompose(reply -> reply.isError()
                        ? link.call(hello.apply(initial()))
                                .thenApply(second -> second.isError() ? Optional.empty() : Optional.of(hello))
                        : completedFuture(Optional.of(setName)));
    }

    /** Names a connection that has read the record, now and at every later epoch. */
    void keepNamed(Link link, Function<String, Request> rename) {
        links.put(link, rename);
        link.closed().thenRun(() -> links.remove(link));
        rename(link, rename);
    }

    /** Call it only when nothing that was routed under an earlier epoch can be written any more. */
    void acknowledge(long epoch, boolean ready) {
        current = name(epoch, ready);
        Map.copyOf(links).forEach(this::rename);
    }

    private void rename(Link link, Function<String, Request> rename) {
        link.call(rename.apply(withClientName(current.text()))).thenAccept(reply -> {
            if (reply.isError()) {
                link.close("it would not rename the connection (" + reply.text() + ")");
            }
        });
    }
}
