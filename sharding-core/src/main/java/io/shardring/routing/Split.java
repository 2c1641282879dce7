package io.shardring.routing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.command.Command;
import io.shardring.node.Node;
import io.shardring.node.Rerouted;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Sends one command to each node that has some of the keys, and merges the replies in the caller's order. */
final class Split {
    private final Ring ring;
    private final Dispatch dispatch;

    Split(Ring ring, Dispatch dispatch) {
        this.ring = ring;
        this.dispatch = dispatch;
    }

    CompletableFuture<Reply> run(Call call, Command command) {
        return dispatch.isClear(command)
                ? run(call, command, ring.topology())
                : dispatch.run(call, command, topology -> run(call, command, topology));
    }

    /** A part that the ring's change caught unsent is split anew, on its own: the others may have run. */
    private CompletableFuture<Reply> send(Call call, Command command, Topology topology, Node node, Request part) {
        CompletableFuture<Optional<Reply>> read = ReplicaReads.read(ring, call, node, command, part);
        CompletableFuture<Reply> sent = read == null
                ? call.send(topology, node, part)
                : read.thenCompose(reply ->
                        reply.map(CompletableFuture::completedFuture).orElseGet(() -> call.send(topology, node, part)));
        return sent.exceptionallyCompose(failure ->
                Rerouted.caused(failure) ? run(call, Command.of(command.spec(), part)) : failedFuture(failure));
    }

    /** For keys that are ready under this topology. */
    CompletableFuture<Reply> run(Call call, Command command, Topology topology) {
        List<Bytes> keys = command.keys();
        Parts parts = new Parts(command, topology);
        if (parts.nodes().size() == 1) {
            return send(call, command, topology, parts.nodes().get(0), command.request());
        }
        List<CompletableFuture<Reply>> sent = new ArrayList<>(parts.nodes().size());
        for (Request request : parts.requests()) {
            sent.add(send(call, command, topology, parts.nodes().get(sent.size()), request));
        }
        return Gather.all(command, parts.nodes(), sent).thenApply(replies -> switch (command.name()) {
            case "MSET" -> replies.get(0);
            case "MGET" -> Reply.interleave(replies, parts.ofEachKey());
            case "XREAD" -> streams(keys, replies);
            default -> Reply.integer(replies.stream().mapToLong(Reply::integer).sum());
        });
    }

    /** Only streams with entries are listed, as a map in RESP3 and as pairs in RESP2. */
    private static Reply streams(List<Bytes> keys, List<Reply> replies) {
        boolean asMap = replies.stream().anyMatch(Reply::isMap);
        Map<Bytes, Queue<List<Reply>>> found = new HashMap<>();
        for (Reply reply : replies) {
            List<Reply> elements = reply.elements();
            for (int i = 0; i < elements.size(); i += asMap ? 2 : 1) {
                List<Reply> stream =
                        asMap ? elements.subList(i, i + 2) : elements.get(i).elements();
                found.computeIfAbsent(stream.get(0).bytes(), key -> new ArrayDeque<>())
                        .add(stream);
            }
        }
        List<List<Reply>> streams = keys.stream()
                .filter(found::containsKey)
                .map(key -> requireNonNull(found.get(key)).poll())
                .filter(Objects::nonNull)
                .toList();
        if (streams.isEmpty()) {
            return replies.get(0);
        }
        return asMap
                ? Reply.map(streams.stream().flatMap(List::stream).toList())
                : Reply.array(streams.stream().map(Reply::array).toList());
    }
}
