package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.node.Node;
import io.shardring.node.Sentinels;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Waits for a node's replicas, on a leased connection, because {@code WAIT} blocks. */
public final class Replicas {
    private static final Lua REPLICATE = new Lua("replicate");

    private static final Lua COUNT = new Lua("replicas", "count-replicas");

    private Replicas() {}

    /** Redis waits for the writes of the connection that asks, so this first makes a write that leaves nothing. */
    public static Request afterAllWrites(Request wait) {
        return Request.sequence(List.of(REPLICATE.call(List.of()), wait));
    }

    /** The reply to the wait itself. */
    public static Reply outcome(Reply both) {
        both.elements().get(0).orThrow();
        return both.elements().get(1);
    }

    /** Asks the node how many replicas it has now, and waits for those. */
    public static CompletableFuture<Boolean> await(Node node, Duration timeout) {
        return node.line()
                .call(COUNT.call(List.of()))
                .thenCompose(replicas -> await(node, replicas.integer(), timeout));
    }

    /**
     * Completes once the replicas have all that the node has answered so far. Fails if they take too long. Besides the
     * connected ones, it waits for one that Sentinel would promote although it has lost its link to the primary.
     */
    public static CompletableFuture<Boolean> await(Node node, long connected, Duration timeout) {
        long replicas = Math.max(
                connected, node.group().map(Sentinels.View::confirmationsNeeded).orElse(0L));
        if (replicas == 0) {
            return completedFuture(true);
        }
        Request wait = afterAllWrites(Request.of("WAIT", replicas, Math.max(1, timeout.toMillis() / 4)));
        long connection = node.line().connections();
        return node.lease()
                .thenCompose(link -> link.within(timeout, link.call(wait)).thenApply(both -> {
                    node.leases().giveBack(link);
                    long confirmed = outcome(both).integer();
                    requireSameServer(node, connection);
                    if (confirmed < replicas) {
                        throw new RedisException("only " + confirmed + " of the " + replicas + " replicas of node \""
                                + node.name() + "\" keep up");
                    }
                    return true;
                }));
    }

    /** After a failover, the server that answered may never have had the write. */
    public static boolean requireSameServer(Node node, long connection) {
        if (!node.line().isStill(connection)) {
            throw new NodeUnavailableException(node.name(), "its connection broke", false, null);
        }
        return true;
    }
}
