package io.shardring.routing;

import static java.util.Objects.requireNonNullElse;

import io.shardring.command.Command;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Protocol;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Lua;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Topology;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a command whose keys have no common tag, by bringing copies of them to one node.
 *
 * <p>There one script restores the copies, lets Redis run the real command, and deletes them. So no failure can leave a
 * copy behind, and none can be evicted before it is used. The node is the destination's, or else the largest key's.
 */
final class Stage {
    /** Lua cannot pass many more to one command. */
    private static final int MAX_ARGUMENTS = 5000;

    /** A key up to this size is fetched with its size, which saves a round trip. */
    private static final int SMALL = 16 * 1024;

    private static final Lua EXPORT = new Lua("size", "deadline", "stage-export");
    private static final Lua RUN = new Lua("stage-run");

    private final Dispatch dispatch;
    private final Rules rules;
    private final long limit;

    /** A key's size in memory, and its value and expiry time if they were fetched. A missing key has size 0. */
    private record Source(Bytes key, long size, @Nullable Bytes payload, long deadline) {}

    Stage(Dispatch dispatch, Rules rules, long limit) {
        this.dispatch = dispatch;
        this.rules = rules;
        this.limit = limit;
    }

    CompletableFuture<Reply> run(Call call) {
        Command command = call.command();
        if (command.request().size() > MAX_ARGUMENTS) {
            rules.needsOneNode(command.name() + " has keys with no hash tag in common, and more than " + MAX_ARGUMENTS
                    + " arguments. Give the keys the same hash tag, or use fewer at a time.");
        }
        return dispatch.run(call, command, topology -> run(call, topology));
    }

    /** Nothing is written before the last step, so a change of the ring just starts it again. */
    private CompletableFuture<Reply> run(Call call, Topology topology) {
        Command command = call.command();
        Bytes first = command.keys().get(0);
        Node firstNode = topology.owner(first);
        List<Bytes> keys = command.keys().stream()
                .skip(command.spec().readOnly() ? 0 : 1)
                .distinct()
                .toList();
        return export(call, topology, keys, node -> node == firstNode ? 0 : SMALL)
                .thenCompose(sources -> {
                    Node node = topology.owner(anchor(topology, command, sources));
                    List<Source> remote = sources.stream()
                            .filter(source -> topology.owner(source.key) != node)
                            .toList();
                    if (remote.isEmpty()) {
                        return call.send(topology, node, command.request());
                    }
                    List<Bytes> wanted = remote.stream()
                            .filter(source -> source.payload == null && source.size > 0)
                            .map(Source::key)
                            .toList();
                    return export(call, topology, wanted, ignored -> Long.MAX_VALUE)
                            .thenCompose(fetched -> {
                                Map<Bytes, Source> copies = new LinkedHashMap<>();
                                Stream.concat(remote.stream(), fetched.stream())
                                        .forEach(source -> copies.put(source.key, source));
                                return call.send(
                                                topology,
                                                node,
                                                script(command, copies.values()).in(call.protocol()))
                                        .thenApply(reply -> retyped(command, reply));
                            });
                });
    }

    private static CompletableFuture<List<Source>> export(
            Call call, Topology topology, List<Bytes> keys, ToLongFunction<Node> upTo) {
        List<CompletableFuture<List<Source>>> parts = new ArrayList<>();
        keys.stream()
                .collect(Collectors.groupingBy(topology::owner, LinkedHashMap::new, Collectors.toList()))
                .forEach((node, own) -> parts.add(call.send(topology, node, EXPORT.call(own, upTo.applyAsLong(node)))
                        .thenApply(reply -> sources(own, reply))));
        return Futures.all(parts)
                .thenApply(lists -> lists.stream().flatMap(List::stream).toList());
    }

    private static List<Source> sources(List<Bytes> keys, Reply reply) {
        List<Reply> fields = reply.elements();
        List<Source> sources = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Reply payload = fields.get(3 * i + 1);
            sources.add(new Source(
                    keys.get(i),
                    fields.get(3 * i).integer(),
                    payload.isNull() ? null : payload.bytes(),
                    fields.get(3 * i + 2).integer()));
        }
        return sources;
    }

    /** The key that stays where it is. Checks the size of those that a ring of any shape might have to bring to it. */
    private Bytes anchor(Topology topology, Command command, List<Source> sources) {
        Source largest = Collections.max(sources, Comparator.comparingLong(Source::size));
        Bytes anchor = command.spec().readOnly() && largest.size > SMALL
                ? largest.key
                : command.keys().get(0);
        List<Source> strangers = sources.stream()
                .filter(source -> !topology.tags(source.key).equals(topology.tags(anchor)))
                .toList();
        long bytes = strangers.stream().mapToLong(Source::size).sum();
        if (bytes > limit) {
            rules.needsOneNode(tooLarge(
                    command,
                    anchor,
                    Collections.max(strangers, Comparator.comparingLong(Source::size)).key,
                    bytes,
                    limit));
        }
        return anchor;
    }

    static String tooLarge(Command command, Bytes anchor, Bytes stranger, long bytes, long limit) {
        return "%s would copy %s bytes between nodes, because %s and %s have no hash tag in common, and the limit is %s. Give them the same hash tag, or raise staging-limit."
                .formatted(command.name(), bytes, stranger.quoted(), anchor.quoted(), limit);
    }

    private static Request script(Command command, Collection<Source> copies) {
        Map<Bytes, Bytes> scratchNames = new LinkedHashMap<>();
        List<Object> values = new ArrayList<>();
        for (Source copy : copies) {
            scratchNames.put(copy.key, Bytes.of(OwnKeys.PREFIX + "stage:" + scratchNames.size()));
            values.add(List.of(requireNonNullElse(copy.payload, ""), copy.deadline));
        }
        List<Bytes> arguments = command.request().arguments(0);
        for (int position : command.positions()) {
            arguments.set(position, scratchNames.getOrDefault(arguments.get(position), arguments.get(position)));
        }
        return RUN.call(List.copyOf(scratchNames.values()), command.spec().readOnly(), values, arguments);
    }

    /** A script gives plain arrays. This restores the types that the command itself would have given. */
    private static Reply retyped(Command command, Reply reply) {
        if (!reply.isAggregate() || command.request().protocol() == Protocol.RESP2) {
            return reply;
        }
        List<Reply> elements = reply.elements();
        int[] positions = command.positions();
        if (command.name().equals("LCS") || command.name().equals("STRALGO")) {
            return Reply.map(elements);
        } else if (!command.name().startsWith("Z")) {
            return Reply.set(elements);
        } else if (IntStream.range(
                        positions[positions.length - 1] + 1, command.request().size())
                .noneMatch(i -> command.request().word(i).equals("WITHSCORES"))) {
            return reply;
        }
        return Reply.array(IntStream.range(0, elements.size() / 2)
                .mapToObj(i -> Reply.array(List.of(
                        elements.get(2 * i),
                        Reply.decimal(elements.get(2 * i + 1).text()))))
                .toList());
    }
}
