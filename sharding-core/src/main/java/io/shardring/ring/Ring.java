package io.shardring.ring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.error.CommandRefusedException;
import io.shardring.error.NodeUnavailableException;
import io.shardring.error.ShardringException;
import io.shardring.node.Caller;
import io.shardring.node.Dialer;
import io.shardring.node.Exchange;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.node.Probe;
import io.shardring.node.Rerouted;
import io.shardring.settings.Address;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.Seat;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The topology that this instance routes by, and how it changes. Its state belongs to the event loop.
 *
 * <p>Adopting a record is one step on that loop: every routed request that has not been written is taken back and routed
 * again. Only afterwards do the connections take the new epoch into their names. So a name proves to the fence that no
 * command of an earlier epoch can follow.
 */
public final class Ring {
    private static final System.Logger LOG = System.getLogger(Ring.class.getName());

    /** An instance that needs longer to reach a new node says so, before the fence would cut it off. */
    private static final Duration READY_WITHIN = Duration.ofSeconds(1);

    private final ShardringSettings settings;
    private final Dialer dialer;
    private final AddressBook addresses;
    private final Names names;
    private final RecordStore store;
    private final Keeper keeper;
    private final List<Listener> listeners = new ArrayList<>();
    private final Set<Node> leaving = new HashSet<>();
    private volatile Topology topology;
    private volatile boolean joined;
    private volatile @Nullable Supplier<ShardringException> problem;
    private boolean closed;

    /** Hears of changes, on the event loop. */
    public interface Listener {
        /** A node has a new shared connection. */
        default void connected(Node node) {}

        /** The new topology is in place. The requests that were taken back are routed again next. */
        default void beforeReroute() {}

        /** Those requests have been routed. The epoch is acknowledged when the returned future completes. */
        default CompletableFuture<?> adopted(Topology topology) {
            return completedFuture(true);
        }

        /** Every data connection has been sent its new name. */
        default void renamed() {}
    }

    public Ring(ShardringSettings settings, Dialer dialer) {
        this.settings = settings;
        this.dialer = dialer;
        addresses = new AddressBook(settings);
        names = new Names(settings);
        store = new RecordStore(settings);
        keeper = new Keeper(this);
        topology = build(RingRecord.proposal(settings), null);
    }

    /** Until the ring is joined, this is the configured layout. For any thread. */
    public Topology topology() {
        return topology;
    }

    public ShardringSettings settings() {
        return settings;
    }

    public Loop loop() {
        return dialer.loop();
    }

    public Names names() {
        return names;
    }

    public RecordStore store() {
        return store;
    }

    public AddressBook addresses() {
        return addresses;
    }

    public Keeper keeper() {
        return keeper;
    }

    public boolean speaksResp3() {
        return dialer.speaksResp3();
    }

    Dialer dialer() {
        return dialer;
    }

    /** Whether the ring or its settings already have this address. For any thread. */
    public boolean isKnownServer(NodeConfig server) {
        return Stream.concat(
                        settings.nodes().stream(), topology.nodes().stream().map(Node::config))
                .anyMatch(known -> known.address().equals(server.address()));
    }

    public Probe probe(NodeConfig server) {
        return new Probe(dialer, server, names.auxiliary());
    }

    /** Does the work on a connection of its own, and then closes that. */
    public <T> CompletableFuture<T> withProbe(NodeConfig server, Function<Caller, CompletableFuture<T>> work) {
        Probe probe = probe(server);
        return Futures.start(() -> work.apply(probe)).whenComplete((ignored, failure) -> probe.close());
    }

    /** The same for a node of the ring. One that is closed is not dialled, because its address may not be trusted. */
    public <T> CompletableFuture<T> withProbe(Node node, Function<Caller, CompletableFuture<T>> work) {
        return node.line().isClosed() ? work.apply(node.line()) : withProbe(node.config(), work);
    }

    /** Add listeners before the start. */
    public void listen(Listener listener) {
        listeners.add(listener);
    }

    /** Gives the watcher the topology, now and after each change, as a task of its own on the loop. For any thread. */
    public void follow(Consumer<Topology> watcher) {
        loop().execute(() -> {
            listeners.add(new Listener() {
                @Override
                public CompletableFuture<?> adopted(Topology adopted) {
                    loop().execute(() -> watcher.accept(adopted));
                    return completedFuture(true);
                }
            });
            watcher.accept(topology);
        });
    }

    /** Whether the record has been found or made. For any thread. */
    public boolean isJoined() {
        return joined;
    }

    /** Why no command can be served, or null. For any thread. */
    public @Nullable ShardringException problem() {
        Supplier<ShardringException> known = problem;
        return known == null ? null : known.get();
    }

    /** Fails every command until the ring is joined. */
    void waitFor(String node, String reason) {
        problem = () -> new NodeUnavailableException(node, reason, false, null);
    }

    /** Refuses every command from now on, because serving would hide or lose keys. */
    void refuse(String message) {
        LOG.log(System.Logger.Level.ERROR, "Shardring refuses all commands. " + message);
        problem = () -> new CommandRefusedException(message);
    }

    /** Connects in the background. For any thread. */
    public void start() {
        loop().everyTick(() -> topology.nodes().forEach(Node::tick));
        loop().everyTick(keeper::tick);
    }

    /** Starts to serve. The connections that were opened to find the record are replaced by ones that have read it. */
    void join(RingRecord record) {
        topology.nodes().forEach(node -> node.close("the ring was joined"));
        joined = true;
        problem = null;
        Topology before = topology;
        topology = build(record, null);
        before.retire();
        announce(List.of());
    }

    /** Follows a record, if it is later than the one in use. */
    public void adopt(RingRecord record) {
        Topology before = topology;
        if (closed || record.epoch() <= before.record().epoch()) {
            return;
        }
        if (before.nodes().stream()
                .anyMatch(node -> node.isUp()
                        && node.config().address().equals(record.addresses().get(node.name())))) {
            addresses.trust();
        }
        before.nodes().stream()
                .filter(node -> isReplaced(node, before.record(), record))
                .forEach(node -> addresses.departed(node.name()));
        List<Exchange> recalled = before.nodes().stream()
                .flatMap(node -> node.line().recall().stream())
                .toList();
        topology = build(record, before);
        before.retire();
        before.nodes().stream().filter(node -> !topology.nodes().contains(node)).forEach(this::retire);
        LOG.log(
                System.Logger.Level.INFO,
                "The ring is " + record.phase() + " at revision " + record.revision() + ", epoch " + record.epoch()
                        + ", with nodes " + record.to().names() + ".");
        announce(recalled);
    }

    /** In epochs that this instance missed, a name can have left the ring and come back on another server. */
    private static boolean isReplaced(Node node, RingRecord before, RingRecord record) {
        Address now = record.addresses().get(node.name());
        return record.epoch() > before.epoch() + 1
                && now != null
                && !now.equals(before.addresses().get(node.name()))
                && !now.equals(node.config().address());
    }

    private void announce(List<Exchange> recalled) {
        Topology adopted = topology;
        listeners.forEach(Listener::beforeReroute);
        recalled.forEach(exchange -> exchange.fail(new Rerouted()));
        List<CompletableFuture<?>> preparations = new ArrayList<>();
        listeners.forEach(listener -> preparations.add(listener.adopted(adopted)));
        adopted.nodes().forEach(node -> node.line().connect());
        if (adopted.record().phase() != Phase.PREPARE) {
            acknowledge(adopted, true);
            return;
        }
        adopted.added().forEach(node -> preparations.add(node.caughtUp()));
        CompletableFuture<?> prepared = CompletableFuture.allOf(preparations.toArray(CompletableFuture[]::new));
        prepared.whenComplete((ignored, failure) -> acknowledge(adopted, failure == null));
        loop().after(READY_WITHIN).thenRun(() -> {
            if (!prepared.isDone()) {
                acknowledge(adopted, false);
            }
        });
    }

    private void acknowledge(Topology prepared, boolean ready) {
        if (prepared.isCurrent()) {
            names.acknowledge(prepared.record().epoch(), ready);
            listeners.forEach(Listener::renamed);
        }
    }

    private Topology build(RingRecord record, @Nullable Topology before) {
        Map<String, Node> nodes = new HashMap<>();
        for (String name : record.names()) {
            boolean stays = before != null
                    && before.byName().containsKey(name)
                    && !before.record().lost().contains(name)
                    && !isReplaced(before.node(name), before.record(), record);
            nodes.put(name, before != null && stays ? before.node(name) : newNode(record, name));
        }
        return new Topology(record, nodes, before == null && joined ? topology : before);
    }

    private Node newNode(RingRecord record, String name) {
        Optional<NodeConfig> config = addresses.find(record, name);
        if (config.isPresent()) {
            return new Node(
                    config.get(), dialer, keeper, node -> listeners.forEach(listener -> listener.connected(node)));
        }
        Node unknown = new Node(
                addresses.at(Seat.of(name), requireNonNull(record.addresses().get(name))), dialer, keeper, node -> {});
        unknown.close("its recorded address may be that of another environment, so add it to this instance's nodes");
        return unknown;
    }

    /** A node that has left still owes replies, and gets the record that points late instances to the ring. */
    private void retire(Node node) {
        if (topology.record().ejected().stream()
                .noneMatch(member -> member.name().equals(node.name()))) {
            addresses.departed(node.name());
        }
        leaving.add(node);
        loop().after(settings.timeout()).thenRun(() -> {
            leaving.remove(node);
            node.close("it has left the ring");
        });
    }

    public void close(String reason) {
        closed = true;
        dialer.stopDialling();
        Stream.concat(topology.nodes().stream(), leaving.stream()).forEach(node -> node.close(reason));
    }
}
