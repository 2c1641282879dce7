package io.shardring.proxy;

import io.netty.channel.Channel;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Role;
import io.shardring.resp.Reply;
import io.shardring.resp.RequestReader;
import io.shardring.ring.Ring;
import io.shardring.routing.Router;
import io.shardring.settings.ProxySettings;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The port's connections, and the limits that they share. It belongs to the event loop. */
final class Clients {
    /** The oldest that a ring supports. */
    private static final String OLDEST_VERSION = "6.2.0";

    /** A little below the limit of Redis 6.2, because the router can add some. */
    private static final int MAX_ARGUMENTS = 1_000_000;

    /** About what the router's objects take for each key of a command, however short the key. */
    private static final int ARGUMENT_BYTES = 128;

    private static final Reply FULL = Reply.error("ERR max number of clients reached");

    private final Ring ring;
    private final Router router;
    private final ProxySettings settings;
    private final Arities arities;
    private final Map<Long, Connection> open = new LinkedHashMap<>();

    /** For the unanswered requests and unread replies of all clients together. */
    private final long budget = Runtime.getRuntime().maxMemory() / 4;

    private final RequestReader.Limits limits;
    private long held;
    private long lastId;
    private String version = OLDEST_VERSION;
    private boolean closing;

    Clients(Ring ring, Router router, ProxySettings settings) {
        this.ring = ring;
        this.router = router;
        this.settings = settings;
        arities = new Arities(ring);
        int arguments = (int) Math.min(MAX_ARGUMENTS, budget / ARGUMENT_BYTES);
        limits = new RequestReader.Limits(arguments, (int) Math.min(settings.requestLimit(), budget / 4));
    }

    Ring ring() {
        return ring;
    }

    Router router() {
        return router;
    }

    ProxySettings settings() {
        return settings;
    }

    Arities arities() {
        return arities;
    }

    RequestReader.Limits limits() {
        return limits;
    }

    long backlogLimit() {
        return Math.min(settings.backlogLimit(), budget / 2);
    }

    /** A node's version. If the node is slow or down, the last that one gave. */
    CompletableFuture<String> version() {
        CompletableFuture<?> asked = ring.topology()
                .anyNode()
                .line()
                .call(Role.ASK)
                .thenAccept(hello -> version = hello.field("version").text());
        return CompletableFuture.anyOf(asked, ring.loop().after(Loop.TICK.multipliedBy(2)))
                .handle((ignored, failure) -> version);
    }

    void accept(Channel channel) {
        Connection connection = new Connection(this, channel, ++lastId);
        channel.pipeline().addLast(connection);
        if (closing || open.size() >= settings.maxConnections()) {
            connection.quit(FULL);
        } else {
            open.put(connection.id(), connection);
            channel.closeFuture().addListener(closed -> open.remove(connection.id()));
        }
    }

    Collection<Connection> all() {
        return open.values();
    }

    /** Notes a change in the memory that a connection holds. Past the budget, the one that holds most is closed. */
    void charge(long bytes) {
        held += bytes;
        if (bytes > 0 && held > budget) {
            open.values().stream()
                    .max(Comparator.comparingLong(Connection::held))
                    .ifPresent(largest -> largest.drop(
                            "the port's clients together hold more than " + (budget >> 20) + " MB, and it holds most"));
        }
    }

    CompletableFuture<?> close() {
        closing = true;
        List<Connection> connections = List.copyOf(open.values());
        CompletableFuture<?> closed =
                Futures.settled(connections.stream().map(Connection::finish).toList());
        return CompletableFuture.anyOf(closed, ring.loop().after(ring.settings().timeout()))
                .thenRun(() -> List.copyOf(open.values()).forEach(connection -> connection.drop("the port is closed")));
    }
}
