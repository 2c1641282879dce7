package io.shardring.reshard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Caller;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Client;
import io.shardring.ring.ConnectionName;
import io.shardring.ring.Replicas;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes sure that no instance can still use a moving key's old place. It waits until every connection of the ring has
 * taken the new epoch into its name, and after a grace period closes those that have not. Connections that arrive later
 * need no waiting, because they take a name before they read the record.
 */
final class Fence {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private static final Duration POLL = Duration.ofMillis(10);

    private final Ring ring;
    private final Loop loop;
    private final Topology topology;
    private final long epoch;
    private final long graceEnds;
    private final long deadline;

    /** The fence cannot be raised in time. */
    static final class Failed extends RuntimeException {
        Failed(String reason) {
            super(reason);
        }
    }

    Fence(Ring ring, Topology topology) {
        this.ring = ring;
        this.topology = topology;
        loop = ring.loop();
        epoch = topology.record().epoch();
        graceEnds = System.nanoTime() + GRACE.toNanos();
        deadline = graceEnds + TimeUnit.SECONDS.toNanos(1);
    }

    /** Returns once the fence stands on every node. Throws if it does not, or if the epoch ends first. */
    void raise() {
        while (ring.names().current().epoch() < epoch) {
            loop.sleep(Duration.ofMillis(1));
        }
        while (!raiseOnUnbrokenConnections()) {
            if (System.nanoTime() > deadline) {
                throw new Failed("Connections to the nodes keep breaking.");
            }
        }
    }

    private boolean raiseOnUnbrokenConnections() {
        List<Node> nodes = topology.nodes();
        List<Long> connections = loop.awaitAll(
                nodes, node -> node.caughtUp().thenApply(ignored -> node.line().connections()));
        loop.awaitAll(nodes, this::raise);
        return loop.await(() -> completedFuture(IntStream.range(0, nodes.size())
                .allMatch(i -> nodes.get(i).line().isStill(connections.get(i)))));
    }

    /** The node may lose its record during the first wait, and a connection then read an old one. Hence the second. */
    private CompletableFuture<Boolean> raise(Node node) {
        Caller caller = request -> topology.send(node, request);
        return drain(node, caller)
                .thenCompose(ignored -> holdsRecord(node, caller))
                .thenCompose(ignored -> drain(node, caller));
    }

    private CompletableFuture<Boolean> holdsRecord(Node node, Caller caller) {
        return ring.keeper()
                .reconcile(node, caller)
                .thenCompose(ignored -> ring.store().read(caller))
                .thenApply(stored -> {
                    if (stored.isEmpty() || !stored.get().record().equals(topology.record())) {
                        throw new Failed(node + " does not keep the ring's record.");
                    }
                    return true;
                })
                .thenCompose(ignored -> ring.store().raise(caller, node.name(), topology.record()))
                // After a failover, a replica with the old record would let a fenced instance back in.
                .thenCompose(written -> Replicas.await(
                                node, written.replicas(), ring.settings().timeout())
                        .exceptionally(failure -> {
                            throw new Failed(node + " cannot pass the ring's record on: "
                                    + Futures.cause(failure).getMessage() + ".");
                        }));
    }

    private CompletableFuture<Boolean> drain(Node node, Caller caller) {
        return Client.list(caller).thenCompose(clients -> await(node, caller, ids(clients, this::isBehind), clients));
    }

    private CompletableFuture<Boolean> await(Node node, Caller caller, Set<String> awaited, List<Client> clients) {
        Set<String> behind = ids(clients, this::isBehind);
        behind.retainAll(awaited);
        Optional<Client> objector = clients.stream()
                .filter(client -> name(client).filter(this::objects).isPresent())
                .findFirst();
        long now = System.nanoTime();
        if (objector.isPresent() && now > graceEnds) {
            throw new Failed("The instance at " + objector.get().get("addr")
                    + " cannot reach a new node, or runs with cross-tag: warn.");
        }
        if (behind.isEmpty() && objector.isEmpty()) {
            return completedFuture(true);
        }
        CompletableFuture<?> pause = now < graceEnds ? loop.after(POLL) : kill(node, caller, behind);
        return pause.thenCompose(ignored -> Client.list(caller))
                .thenCompose(later -> await(node, caller, behind, later));
    }

    private CompletableFuture<?> kill(Node node, Caller caller, Set<String> ids) {
        return caller.call(Request.sequence(ids.stream()
                        .map(id -> Request.of("CLIENT", "KILL", "ID", id))
                        .toList()))
                .thenCompose(replies -> {
                    if (replies.elements().stream().noneMatch(Reply::isError)) {
                        return completedFuture(true);
                    }
                    if (System.nanoTime() > deadline) {
                        throw new Failed(
                                "An instance on " + node + " does not answer, and CLIENT KILL is not allowed there.");
                    }
                    return loop.after(POLL).thenApply(ignored -> true);
                });
    }

    private Optional<ConnectionName> name(Client client) {
        return client.ringName(ring.settings().database());
    }

    private Set<String> ids(List<Client> clients, Predicate<ConnectionName> wanted) {
        return clients.stream()
                .filter(client -> name(client).filter(wanted).isPresent())
                .map(client -> client.get("id"))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private boolean isBehind(ConnectionName name) {
        return name.epoch() < epoch;
    }

    /** A reversal cannot be cancelled, so there is no use in hearing objections to it. */
    private boolean objects(ConnectionName name) {
        return name.epoch() == epoch
                && !name.state().isEmpty()
                && !topology.record().has(RingRecord.Flag.REVERSAL);
    }
}
