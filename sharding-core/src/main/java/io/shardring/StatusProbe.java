package io.shardring;

import io.shardring.error.ShardringException;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.reshard.ReshardStatus;
import io.shardring.reshard.Resharding;
import io.shardring.resp.Reply;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Asks all nodes at once for their state. */
record StatusProbe(Ring ring, Resharding resharding) {

    RingStatus take() {
        Topology topology = ring.topology();
        RingRecord record = topology.record();
        CompletableFuture<@Nullable ReshardStatus> reshard = resharding.statusAsync();
        List<RingStatus.NodeStatus> nodes = Futures.all(topology.nodes().stream()
                        .map(node -> probe(topology, node))
                        .toList())
                .join();
        ShardringException problem = ring.problem();
        return new RingStatus(
                new RingStatus.PlacementStatus("ring", "xxh3", record.to().virtualNodes()),
                record.revision(),
                record.epoch(),
                ring.isJoined() ? record.phase().name() : "STARTING",
                reshard.join(),
                problem == null ? null : problem.getMessage(),
                nodes);
    }

    private CompletableFuture<RingStatus.NodeStatus> probe(Topology topology, Node node) {
        long timeout = ring.settings().timeout().toMillis();
        return ring.loop()
                .submit(() -> node.line().call(OwnKeys.SIZE))
                .thenApply(StatusProbe::keys)
                .orTimeout(timeout, TimeUnit.MILLISECONDS)
                .handle((keys, failure) -> new RingStatus.NodeStatus(
                        node.name(),
                        node.config().address().url(),
                        topology.record().to().weight(node.name()),
                        topology.share(node),
                        failure == null ? RingStatus.Status.UP : RingStatus.Status.DOWN,
                        keys,
                        failure == null ? null : reason(node, Futures.cause(failure), timeout)));
    }

    /** A user who may not count keys still reaches the node. Other errors, such as {@code LOADING}, mean it is down. */
    private static @Nullable Long keys(Reply size) {
        return size.elements().get(0).isForbidden() ? null : OwnKeys.userKeys(size);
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
