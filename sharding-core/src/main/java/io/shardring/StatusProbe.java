package io.shardring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.error.ShardringException;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.node.Role;
import io.shardring.node.Sentinels;
import io.shardring.placement.Layout;
import io.shardring.placement.Spans;
import io.shardring.reshard.ReshardStatus;
import io.shardring.reshard.Resharding;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.ServerInfo;
import io.shardring.ring.Topology;
import io.shardring.routing.HotKeys;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Asks all nodes at once for their state. A node that owes an answer is not asked again. For any thread. */
final class StatusProbe {
    /** A node that is slower than a look waits keeps its last answer, until it has been silent for this long. */
    private static final Duration STALE_AFTER = Duration.ofSeconds(1);

    private final Ring ring;
    private final Resharding resharding;
    private final HotKeys hotKeys;
    private final Map<Node, Look> looks = new ConcurrentHashMap<>();
    private volatile @Nullable ReshardStatus lastReshard;

    /** What a node said. Each part is null if this user may not ask for it. */
    private record Answer(@Nullable Long keys, @Nullable ServerInfo info) {}

    StatusProbe(Ring ring, Resharding resharding, HotKeys hotKeys) {
        this.ring = ring;
        this.resharding = resharding;
        this.hotKeys = hotKeys;
    }

    /** It never fails, and waits no longer than this. */
    CompletableFuture<RingStatus> take(Duration wait) {
        Topology topology = ring.topology();
        RingRecord record = topology.record();
        looks.keySet().retainAll(Set.copyOf(topology.nodes()));
        return Futures.all(topology.nodes().stream()
                        .map(node -> looks.computeIfAbsent(node, Look::new).status(topology, wait))
                        .toList())
                .thenCombine(resharding.statusWithin(wait, lastReshard), (nodes, reshard) -> {
                    lastReshard = reshard;
                    ShardringException problem = ring.problem();
                    return new RingStatus(
                            RingStatus.PlacementStatus.of(record.to().scheme()),
                            record.revision(),
                            record.epoch(),
                            ring.isJoined() ? record.phase().name() : "STARTING",
                            reshard,
                            problem == null ? null : problem.getMessage(),
                            nodes,
                            record.ejected().stream().map(Layout.Member::name).toList());
                });
    }

    private final class Look {
        private final Node node;
        private CompletableFuture<Answer> asked = completedFuture(new Answer(null, null));
        private volatile Answer last = asked.join();
        private volatile Optional<Sentinels.View> view = Optional.empty();

        /** Why its last answer meant that it is down; or null. */
        private volatile @Nullable String objection;

        Look(Node node) {
            this.node = node;
        }

        CompletableFuture<RingStatus.NodeStatus> status(Topology topology, Duration wait) {
            return ring.loop()
                    .submit(this::ask)
                    .orTimeout(wait.toNanos(), TimeUnit.NANOSECONDS)
                    .handle((answer, failure) -> {
                        String error = failure == null ? null : reason(Futures.cause(failure), wait);
                        return describe(topology, error == null ? last : new Answer(null, null), error);
                    });
        }

        /** Errors other than a missing grant, such as {@code LOADING}, mean that it is down. */
        private CompletableFuture<Answer> ask() {
            view = node.group();
            if (asked.isDone()) {
                CompletableFuture<@Nullable ServerInfo> info =
                        ServerInfo.of(node.line()).exceptionally(forbidden -> null);
                asked = node.line()
                        .call(Role.ASK)
                        .thenCombine(node.line().call(OwnKeys.SIZE), (role, size) -> {
                            if (Role.isReplica(role)) {
                                throw new RedisException("it is a replica, and takes no writes");
                            }
                            return size;
                        })
                        .thenCombine(info, (size, fields) -> {
                            last = new Answer(
                                    size.elements().get(0).isForbidden() ? null : OwnKeys.userKeys(size), fields);
                            return last;
                        })
                        .whenComplete((answer, failure) -> {
                            Throwable cause = failure == null ? null : Futures.cause(failure);
                            // The line knows better whether a lost connection is back.
                            objection = cause == null || cause instanceof NodeUnavailableException
                                    ? null
                                    : cause.getMessage();
                        });
            }
            return asked;
        }

        private @Nullable String reason(Throwable failure, Duration waited) {
            String known = node.line().downReason();
            if (known != null || !(failure instanceof TimeoutException)) {
                return known != null ? known : String.valueOf(failure.getMessage());
            }
            Duration silent = Collections.max(List.of(waited, node.line().silentFor()));
            boolean tooLong = silent.compareTo(STALE_AFTER) >= 0
                    || waited.equals(ring.settings().statusWait());
            return tooLong ? "it sent nothing for " + silent.toMillis() + " ms" : objection;
        }

        private RingStatus.NodeStatus describe(Topology topology, Answer answer, @Nullable String error) {
            Optional<Layout.Member> member = topology.record().to().member(node.name());
            ServerInfo info = answer.info;
            return new RingStatus.NodeStatus(
                    node.name(),
                    node.config().address().url(),
                    member.map(Layout.Member::weight).orElse(0),
                    topology.share(node),
                    error == null ? RingStatus.Status.UP : RingStatus.Status.DOWN,
                    answer.keys,
                    error,
                    GroupStatus.members(view, info, error == null),
                    member.map(Layout.Member::spans)
                            .filter(spans ->
                                    topology.record().to().scheme().type().hasSpans())
                            .map(Spans::toString)
                            .orElse(null),
                    member.map(Layout.Member::label)
                            .filter(label -> !label.isEmpty())
                            .orElse(null),
                    info == null
                            ? null
                            : new RingStatus.ServerStatus(
                                    info.number("used_memory"),
                                    info.number("maxmemory"),
                                    info.number("connected_clients"),
                                    info.number("instantaneous_ops_per_sec")),
                    node.traffic().recent(),
                    hotKeys.of(node));
        }
    }
}
