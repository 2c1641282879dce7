package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.error.CommandRefusedException;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.RecordStore;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The commands that see every key. They show users' keys from all nodes, and none of the ring's own.
 *
 * <p>During a move, a key could pass from a node that has not been looked at to one that has. So then there are two
 * rounds: first the sources for the keys that they owned, then the destinations for the keys that move to them.
 */
final class Keyspace {
    /** A cursor is a node's own cursor, then the low bits of the epoch, then the number of the visit. */
    private static final int VISIT_BITS = 11;

    private static final int EPOCH_BITS = 10;
    private static final Request RANDOM_KEYS = Request.sequence(Collections.nCopies(16, Request.of("RANDOMKEY")));

    private final Ring ring;

    /** A node, and which of its keys count. */
    private record Visit(Node node, Predicate<Bytes> counts) {
        Stream<Reply> keys(Reply all) {
            return all.elements().stream()
                    .filter(key ->
                            !key.orThrow().isNull() && !OwnKeys.contains(key.bytes()) && counts.test(key.bytes()));
        }
    }

    Keyspace(Ring ring) {
        this.ring = ring;
    }

    private static List<Visit> firstRound(Topology topology) {
        return topology.sources().stream()
                .map(node -> new Visit(node, key -> topology.isStable() || topology.source(key) == node))
                .toList();
    }

    private static List<Visit> secondRound(Topology topology) {
        return topology.isStable()
                ? List.of()
                : topology.destinations().stream()
                        .map(node -> new Visit(node, key -> topology.moves(key) && topology.owner(key) == node))
                        .toList();
    }

    CompletableFuture<Reply> keys(Call call, Topology topology) {
        return keys(call, topology, firstRound(topology))
                .thenCompose(first -> topology.isStable()
                        ? completedFuture(Reply.array(first))
                        : keys(call, topology, secondRound(topology)).thenApply(second -> {
                            Set<Bytes> seen = new HashSet<>();
                            return Reply.array(Stream.concat(first.stream(), second.stream())
                                    .filter(key -> seen.add(key.bytes()))
                                    .toList());
                        }));
    }

    private static CompletableFuture<List<Reply>> keys(Call call, Topology topology, List<Visit> round) {
        return Futures.all(round.stream()
                        .map(visit ->
                                call.send(topology, visit.node, call.request()).thenApply(visit::keys))
                        .toList())
                .thenApply(parts -> parts.stream().flatMap(keys -> keys).toList());
    }

    /** Visits the nodes in name order, so that a cursor from one instance works on another. A new epoch starts over. */
    CompletableFuture<Reply> scan(Call call, Topology topology) {
        Request request = call.request();
        if (request.size() < 2) {
            return call.send(topology.anyNode(), request);
        }
        List<Visit> visits = Stream.concat(firstRound(topology).stream(), secondRound(topology).stream())
                .toList();
        long epoch = low(topology.record().epoch(), EPOCH_BITS);
        long given = request.count(1);
        long cursor = low(given >>> VISIT_BITS, EPOCH_BITS) == epoch ? given : 0;
        int index = (int) low(cursor, VISIT_BITS);
        if (given < 0 || index >= visits.size()) {
            return completedFuture(Reply.error("ERR invalid cursor"));
        }
        Visit visit = visits.get(index);
        return call.send(
                        topology,
                        visit.node,
                        Request.of("SCAN", cursor >>> (VISIT_BITS + EPOCH_BITS), request.arguments(2)))
                .thenApply(page -> {
                    List<Reply> fields = page.elements();
                    boolean asItIs = topology.isStable()
                            && fields.get(1).strings().stream().noneMatch(OwnKeys::contains);
                    long own = Long.parseLong(fields.get(0).text());
                    int nextVisit = own == 0 ? index + 1 : index;
                    long next = nextVisit == visits.size()
                            ? 0
                            : Math.multiplyExact(own, 1L << (VISIT_BITS + EPOCH_BITS))
                                    | (epoch << VISIT_BITS)
                                    | nextVisit;
                    return Reply.array(List.of(
                            Reply.bulk(Long.toString(next)),
                            asItIs
                                    ? fields.get(1)
                                    : Reply.array(visit.keys(fields.get(1)).toList())));
                });
    }

    private static long low(long number, int bits) {
        return number & ((1L << bits) - 1);
    }

    /** During a move, a key can be counted twice or not at all. */
    CompletableFuture<Reply> size(Call call) {
        return sizes(call, ring.topology().nodes())
                .thenApply(sizes -> Reply.integer(Arrays.stream(sizes).sum()));
    }

    private static CompletableFuture<long[]> sizes(Call call, List<Node> nodes) {
        if (call.request().size() > 1) {
            Reply.wrongArguments(call.command().name()).orThrow();
        }
        return Gather.from(call, nodes, OwnKeys.SIZE)
                .thenApply(
                        replies -> replies.stream().mapToLong(OwnKeys::userKeys).toArray());
    }

    /** Picks a node in proportion to its keys. It asks again if that node offered only the ring's own. */
    CompletableFuture<Reply> randomKey(Call call) {
        List<Node> nodes = ring.topology().nodes();
        return sizes(call, nodes)
                .thenCombine(Gather.from(call, nodes, RANDOM_KEYS), (sizes, offers) -> {
                    long total = Arrays.stream(sizes).sum();
                    if (total == 0) {
                        return Optional.of(call.protocol().nil());
                    }
                    int index = 0;
                    for (long pick = ThreadLocalRandom.current().nextLong(total); pick >= sizes[index]; index++) {
                        pick -= sizes[index];
                    }
                    return new Visit(nodes.get(index), key -> true)
                            .keys(offers.get(index))
                            .findFirst();
                })
                .thenCompose(key -> key.map(CompletableFuture::completedFuture).orElseGet(() -> randomKey(call)));
    }

    /** A script puts the record back. For a user who may not run one, the next poll does. */
    CompletableFuture<Reply> flush(Call call, Topology topology) {
        if (!topology.isStable()) {
            throw new CommandRefusedException(
                    call.command().name() + " is refused while keys are moving, because one could"
                            + " pass between two nodes' flushes. Wait until the reshard has finished.");
        }
        Request flush = RecordStore.flush(call.request());
        List<Node> nodes = topology.nodes();
        return Gather.all(
                        call.command(),
                        nodes,
                        nodes.stream()
                                .map(node -> call.send(topology, node, flush)
                                        .thenCompose(reply -> reply.isForbidden()
                                                ? call.send(topology, node, call.request())
                                                : completedFuture(reply)))
                                .toList())
                .thenApply(replies -> replies.get(0));
    }
}
