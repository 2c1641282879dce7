package io.shardring.routing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisException;
import io.shardring.command.Command;
import io.shardring.node.Futures;
import io.shardring.node.Line;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import io.shardring.settings.Address;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One session's subscriptions, held on every node. A message is published on one node, so it arrives once, whether it
 * comes from a caller, a script or a key event. A node that was away gets the subscriptions when it returns.
 */
final class Subscriber {
    private static final Set<String> MESSAGES = Set.of("message", "pmessage", "smessage");
    private static final Bytes KEYSPACE = Bytes.of("__keyspace@");
    private static final Bytes KEYEVENT = Bytes.of("__keyevent@");

    private final Ring ring;
    private final Set<Subscriber> active;
    private final Consumer<Reply> messages;
    /** By address, so that a server that leaves the ring and comes straight back is not listened to twice. */
    private final Map<Address, Listening> lines = new LinkedHashMap<>();

    private record Listening(Node node, Line line) {}

    /** What is subscribed, by the command that subscribes to it. */
    private final Map<String, Set<Bytes>> topics = Map.of(
            "SUBSCRIBE",
            new LinkedHashSet<>(),
            "PSUBSCRIBE",
            new LinkedHashSet<>(),
            "SSUBSCRIBE",
            new LinkedHashSet<>());

    private boolean closed;

    /** It is a member of the active set while it has connections. */
    Subscriber(Ring ring, Set<Subscriber> active, Consumer<Reply> messages) {
        this.ring = ring;
        this.active = active;
        this.messages = messages;
    }

    /** Changes subscriptions. Confirms each to the listener, once the nodes that answer have confirmed it. */
    CompletableFuture<Reply> run(Command command) {
        String name = command.name();
        boolean adding = !name.contains("UN");
        Set<Bytes> current = topics(name.replace("UN", ""));
        List<Bytes> named =
                command.request().arguments(1).stream().map(Bytes::detached).toList();
        if (adding && named.isEmpty()) {
            return completedFuture(Reply.wrongArguments(name));
        }
        List<Bytes> changed = named.isEmpty() ? List.copyOf(current) : named;
        if (changed.isEmpty()) {
            return completedFuture(confirm(name, Reply.NULL));
        }
        if (adding) {
            requireOpen();
            active.add(this);
            follow(ring.topology());
            if (lines.isEmpty()) {
                // Every node is closed, so this fails with the reason.
                return ring.topology().anchor().caughtUp();
            }
        }
        return adding ? subscribe(name, changed, current) : unsubscribe(name, changed, current);
    }

    private Set<Bytes> topics(String subscribeCommand) {
        return requireNonNull(topics.get(subscribeCommand));
    }

    private CompletableFuture<Reply> subscribe(String name, List<Bytes> named, Set<Bytes> current) {
        List<Bytes> fresh = named.stream()
                .distinct()
                .filter(topic -> !current.contains(topic))
                .toList();
        // In the set from now on, so that a node that reconnects meanwhile gets them.
        current.addAll(fresh);
        return send(name, named).thenCompose(parts -> {
            fresh.forEach(current::remove);
            List<Reply> replies = parts.stream()
                    .filter(part -> !part.isCompletedExceptionally())
                    .flatMap(part -> part.join().elements().stream())
                    .toList();
            Optional<Reply> error = replies.stream().filter(Reply::isError).findFirst();
            if (error.isPresent() || replies.isEmpty()) {
                send(name.replace("SUBSCRIBE", "UNSUBSCRIBE"), fresh);
                return error.map(CompletableFuture::completedFuture).orElseGet(() -> parts.get(0));
            }
            return completedFuture(confirmEach(name, named, current::add));
        });
    }

    private CompletableFuture<Reply> unsubscribe(String name, List<Bytes> named, Set<Bytes> current) {
        List<Bytes> held = named.stream().filter(current::remove).toList();
        return send(name, held).thenApply(ignored -> {
            current.addAll(held);
            return confirmEach(name, named, current::remove);
        });
    }

    /** Applies each change just before its confirmation, which gives the count at that point, as Redis does. */
    private Reply confirmEach(String name, List<Bytes> named, Consumer<Bytes> change) {
        Reply last = Reply.OK;
        for (Bytes topic : named) {
            change.accept(topic);
            last = confirm(name, Reply.bulk(topic));
        }
        return last;
    }

    private Reply confirm(String name, Reply topic) {
        boolean sharded = name.equals("SSUBSCRIBE") || name.equals("SUNSUBSCRIBE");
        int count = sharded
                ? topics("SSUBSCRIBE").size()
                : topics("SUBSCRIBE").size() + topics("PSUBSCRIBE").size();
        Reply confirmation =
                Reply.push(List.of(Reply.bulk(name.toLowerCase(Locale.ROOT)), topic, Reply.integer(count)));
        messages.accept(confirmation);
        return confirmation;
    }

    /** Completes with each node's outcome. It does not wait for a node that is known to be down. */
    private CompletableFuture<List<CompletableFuture<Reply>>> send(String name, List<Bytes> named) {
        Request request = oneByOne(name, named);
        List<CompletableFuture<Reply>> parts = new ArrayList<>();
        for (Listening each : lines.values()) {
            CompletableFuture<Reply> part = each.line.call(request);
            parts.add(each.node.isUp() ? part : each.node.caughtUp());
        }
        return Futures.settled(parts).thenApply(ignored -> parts);
    }

    /** Redis confirms each topic apart, so one command for each keeps replies and requests paired. */
    private static Request oneByOne(String name, Collection<Bytes> named) {
        return Request.sequence(
                named.stream().map(topic -> Request.of(name, topic)).toList());
    }

    private void requireOpen() {
        if (closed) {
            throw new RedisException("The connection is closed. The command was not sent.");
        }
    }

    /** Listens on this topology's nodes. Completes when those that are new to it have every subscription. */
    CompletableFuture<?> follow(Topology topology) {
        List<CompletableFuture<?>> added = new ArrayList<>();
        for (Node node : topology.nodes()) {
            if (node.line().isClosed()) {
                // Its address may be that of another environment.
                continue;
            }
            Address address = node.config().address();
            if (lines.computeIfPresent(address, (ignored, known) -> new Listening(node, known.line)) == null) {
                Line line = node.subscriberLine(this::deliver, wasDown -> renew(address));
                lines.put(address, new Listening(node, line));
                // The subscriptions are queued when the line connects, which is after the first of these.
                added.add(line.call(Request.NOTHING).thenCompose(ignored -> line.call(Request.NOTHING)));
            }
        }
        return CompletableFuture.allOf(added.toArray(CompletableFuture[]::new));
    }

    private void renew(Address address) {
        topics.forEach((name, named) -> requireNonNull(lines.get(address)).line.call(oneByOne(name, named)));
    }

    /** Passes a message on, and returns whether it was one. */
    private boolean deliver(Reply reply) {
        List<Reply> fields = reply.isAggregate() ? reply.elements() : List.of();
        if (fields.isEmpty() || !MESSAGES.contains(fields.get(0).text())) {
            return false;
        }
        if (!namesOwnKey(
                fields.get(fields.size() - 2).bytes(),
                fields.get(fields.size() - 1).bytes())) {
            messages.accept(reply);
        }
        return true;
    }

    private static boolean namesOwnKey(Bytes channel, Bytes body) {
        return channel.startsWith(KEYSPACE)
                ? OwnKeys.contains(channel.slice(channel.indexOf(':') + 1, channel.length()))
                : channel.startsWith(KEYEVENT) && OwnKeys.contains(body);
    }

    void tick() {
        for (Listening each : List.copyOf(lines.values())) {
            // A node that has left the ring is closed a little later, so that its last messages still arrive.
            if (each.node.line().isClosed()) {
                lines.remove(each.node.config().address());
                each.line.close("its node has left the ring");
            }
            each.line.tick();
        }
    }

    void close() {
        closed = true;
        active.remove(this);
        lines.values().forEach(each -> each.line.close("its subscriber closed"));
    }
}
