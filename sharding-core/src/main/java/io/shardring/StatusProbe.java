package io.shardring;

import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Topology;
import io.shardring.settings.ShardringSettings;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Asks all nodes at once for their state. */
record StatusProbe(ShardringSettings settings, Loop loop) {

    RingStatus take(Topology topology) {
        List<CompletableFuture<RingStatus.NodeStatus>> nodes =
                topology.nodes().stream().map(node -> probe(topology, node)).toList();
        return new RingStatus(
                new RingStatus.PlacementStatus("ring", "xxh3", topology.layout().virtualNodes()),
                settings.revision(),
                1,
                "STABLE",
                Futures.all(nodes).join());
    }

    private CompletableFuture<RingStatus.NodeStatus> probe(Topology topology, Node node) {
        long timeout = settings.timeout().toMillis();
        return loop.submit(() -> node.line().call(OwnKeys.SIZE))
                .thenApply(StatusProbe::keys)
                .orTimeout(timeout, TimeUnit.MILLISECONDS)
                .handle((keys, failure) -> new RingStatus.NodeStatus(
                        node.name(),
                        node.config().address().url(),
                        node.config().weight(),
                        topology.share(node),
                        failure == null ? RingStatus.Status.UP : RingStatus.Status.DOWN,
                        keys,
                        failure == null ? null : reason(node, Futures.cause(failure), timeout)));
    }

    /** A user who may not count keys still reaches the node. Other errors, such as {@code LOADING}, mean it is down. */
    private static @Nullable Long keys(Reply size) {
        return size.elements().get(0).text().matches("(?s)(NOPERM|ERR unknown command).*")
                ? null
                : OwnKeys.userKeys(size);
    }

    private static String reason(Node node, Throwable failure, long timeout) {
        String known = node.line().downReason();
        return known != null
                ? known
                : failure instanceof TimeoutException
                        ? "it sent nothing for " + timeout + " ms"
                        : String.valueOf(failure.getMessage());
    }
}
