package io.shardring.routing;

import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Replicas;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sends a command to every node and merges the replies. A node that fails makes it an error, never a short answer. */
final class Broadcast {
    private final Dispatch dispatch;

    private final Ring ring;
    private final Scripts scripts;
    private final Blocking blocking;
    private final Keyspace keyspace;
    private final KeyEvents keyEvents;
    private final int database;

    Broadcast(Ring ring, Dispatch dispatch, Scripts scripts, Blocking blocking) {
        this.dispatch = dispatch;
        this.ring = ring;
        this.scripts = scripts;
        this.blocking = blocking;
        database = ring.settings().database();
        keyspace = new Keyspace(ring);
        keyEvents = new KeyEvents(ring);
    }

    /** It takes its turn after the caller's commands on keys that are still moving. */
    CompletableFuture<Reply> run(Call call) {
        return dispatch.run(call, call.command(), topology -> run(call, topology));
    }

    private CompletableFuture<Reply> run(Call call, Topology topology) {
        Request request = call.request();
        return switch (call.command().name()) {
            case "KEYS" -> keyspace.keys(call, topology);
            case "SCAN" -> keyspace.scan(call, topology);
            case "DBSIZE" -> keyspace.size(call);
            case "RANDOMKEY" -> keyspace.randomKey(call);
            case "FLUSHDB", "FLUSHALL" -> keyspace.flush(call, topology);
            case "FUNCTION LIST" -> Functions.list(call, topology);
            case "FUNCTION DUMP" -> Functions.dump(call, topology);
            case "FUNCTION FLUSH", "FUNCTION RESTORE" -> Functions.thenBackUp(call, topology, ring.store());
            case "CONFIG GET", "CONFIG SET" ->
                KeyEvents.concerns(request) ? keyEvents.run(call) : first(everyNode(call, request));
            case "INFO" ->
                everyNode(call, Request.sequence(List.of(request, OwnKeys.COUNT)))
                        .thenApply(replies -> call.protocol().text(Info.merge(replies, database)));
            case "SCRIPT LOAD", "SCRIPT FLUSH", "SCRIPT EXISTS" -> scriptCache(call);
            case "SCRIPT KILL", "FUNCTION KILL" -> kill(call);
            case "WAIT", "WAITAOF" -> awaitReplicas(call);
            case "LASTSAVE" -> everyNode(call, request).thenApply(Broadcast::least);
            case "SLOWLOG LEN" ->
                everyNode(call, request)
                        .thenApply(replies -> Reply.integer(
                                replies.stream().mapToLong(Reply::integer).sum()));
            case "SLOWLOG GET" -> everyNode(call, request).thenApply(replies -> newestEntries(request, replies));
            case "CLIENT LIST" ->
                everyNode(call, request)
                        .thenApply(replies -> call.protocol()
                                .text(replies.stream().map(Reply::text).collect(Collectors.joining())));
            default -> first(everyNode(call, request));
        };
    }

    private CompletableFuture<List<Reply>> everyNode(Call call, Request request) {
        return Gather.from(call, ring.topology().nodes(), request);
    }

    private static CompletableFuture<Reply> first(CompletableFuture<List<Reply>> replies) {
        return replies.thenApply(all -> all.get(0));
    }

    /** The smallest number, or for arrays of numbers the smallest in each place. */
    private static Reply least(List<Reply> replies) {
        if (!replies.get(0).isAggregate()) {
            return Reply.integer(
                    replies.stream().mapToLong(Reply::integer).min().orElseThrow());
        }
        List<List<Reply>> rows = replies.stream().map(Reply::elements).toList();
        return Reply.array(IntStream.range(0, rows.get(0).size())
                .mapToObj(i -> least(rows.stream().map(row -> row.get(i)).toList()))
                .toList());
    }

    private static Reply newestEntries(Request request, List<Reply> logs) {
        long count = request.size() > 2 ? request.count(2) : 10;
        return Reply.array(logs.stream()
                .flatMap(log -> log.elements().stream())
                .sorted(Comparator.comparingLong(
                        entry -> -entry.elements().get(1).integer()))
                .limit(count < 0 ? Long.MAX_VALUE : count)
                .toList());
    }

    private CompletableFuture<Reply> scriptCache(Call call) {
        Request request = call.request();
        List<Node> nodes = ring.topology().nodes();
        if (call.command().name().equals("SCRIPT EXISTS")) {
            for (int i = 2; i < request.size(); i++) {
                String hash = request.word(i);
                nodes.forEach(node -> scripts.loadIfKnown(hash, node));
            }
            return everyNode(call, request).thenApply(Broadcast::least);
        }
        if (call.command().name().equals("SCRIPT FLUSH")) {
            scripts.forgetAll();
        } else if (request.size() == 3) {
            scripts.remember(request.argument(2), nodes);
        }
        return first(everyNode(call, request));
    }

    /** The shared connection may be the one that is busy with the script. Only the busy node says OK. */
    private CompletableFuture<Reply> kill(Call call) {
        List<CompletableFuture<Reply>> parts = ring.topology().nodes().stream()
                .map(node -> ring.withProbe(node, server -> server.call(call.request())))
                .toList();
        return Futures.all(parts)
                .thenApply(replies -> replies.stream()
                        .min(Comparator.comparing(Reply::isError)
                                .thenComparing(reply -> reply.text().startsWith("NOTBUSY")))
                        .orElseThrow());
    }

    private CompletableFuture<Reply> awaitReplicas(Call call) {
        List<Node> nodes = ring.topology().nodes();
        Request request = Replicas.afterAllWrites(call.request());
        List<CompletableFuture<Reply>> parts = nodes.stream()
                .map(node -> node.lease()
                        .thenCompose(link -> blocking.block(call, node, link, request))
                        .thenApply(Replicas::outcome))
                .toList();
        return Gather.all(call.command(), nodes, parts).thenApply(Broadcast::least);
    }
}
