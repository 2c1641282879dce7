package io.shardring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisException;
import io.shardring.error.ShardringException;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.node.Role;
import io.shardring.node.Sentinels;
import io.shardring.placement.Layout;
import io.shardring.reshard.ReshardStatus;
import io.shardring.reshard.Resharding;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.ServerInfo;
import io.shardring.ring.Topology;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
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
                RingStatus.PlacementStatus.of(record.to().scheme()),
                record.revision(),
                record.epoch(),
                ring.isJoined() ? record.phase().name() : "STARTING",
                reshard.join(),
                problem == null ? null : problem.getMessage(),
                nodes,
                record.ejected().stream().map(Layout.Member::name).toList());
    }

    /** What a node said. The count is null if this user may not ask for it. */
    private record Answer(@Nullable Long keys, @Nullable ServerInfo info) {}

    private CompletableFuture<RingStatus.NodeStatus> probe(Topology topology, Node node) {
        long wait = ring.settings().statusWait().toMillis();
        AtomicReference<Optional<Sentinels.View>> view = new AtomicReference<>(Optional.empty());
        return ring.loop()
                .submit(() -> {
                    view.set(node.group());
                    return ask(node);
                })
                .orTimeout(wait, TimeUnit.MILLISECONDS)
                .handle((answer, failure) -> new RingStatus.NodeStatus(
                        node.name(),
                        node.config().address().url(),
                        topology.record().to().weight(node.name()),
                        topology.share(node),
                        failure == null ? RingStatus.Status.UP : RingStatus.Status.DOWN,
                        failure == null ? answer.keys : null,
                        failure == null ? null : reason(node, Futures.cause(failure), wait),
                        GroupStatus.members(
                                requireNonNull(view.get()), failure == null ? answer.info : null, failure == null)));
    }

    /** Errors other than a missing grant, such as {@code LOADING}, mean that it is down. */
    private static CompletableFuture<Answer> ask(Node node) {
        CompletableFuture<@Nullable ServerInfo> info = node.group().isEmpty()
                ? completedFuture(null)
                : ServerInfo.of(node.line()).exceptionally(forbidden -> null);
        return node.line()
                .call(Role.ASK)
                .thenCombine(node.line().call(OwnKeys.SIZE), (role, size) -> {
                    if (Role.isReplica(role)) {
                        throw new RedisException("it is a replica, and takes no writes");
                    }
                    return size;
                })
                .thenCombine(
                        info,
                        (size, fields) -> new Answer(
                                size.elements().get(0).isForbidden() ? null : OwnKeys.userKeys(size), fields));
    }

    private static String reason(Node node, Throwable failure, long waited) {
        String known = node.line().downReason();
        return known != null
                ? known
                : failure instanceof TimeoutException
                        ? "it sent nothing for " + waited + " ms"
                        : String.valueOf(failure.getMessage());
    }
}
