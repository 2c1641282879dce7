package io.shardring.reshard;

import io.shardring.node.Caller;
import io.shardring.node.Node;
import io.shardring.node.Role;
import io.shardring.placement.Layout;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import io.shardring.settings.NodeConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Takes a node that stays down out of a cache's ring, and brings it back empty. Both go through the record and the
 * fence, so all instances agree, and neither changes the revision.
 *
 * <p>The anchor may be the dead node, so the decision needs the consent of most nodes. An instance that is itself cut off
 * therefore ejects nobody. A node returns only when no instance has lately failed to reach it.
 */
final class Ejection {
    private static final System.Logger LOG = System.getLogger(Ejection.class.getName());
    private static final Duration VOTE = Duration.ofSeconds(3);
    private static final Duration PROBE_EVERY = Duration.ofMillis(500);

    private final Ring ring;
    private final Coordinator coordinator;
    private final Duration after;
    private final Set<String> probing = ConcurrentHashMap.newKeySet();
    private final Map<String, Boolean> reachable = new ConcurrentHashMap<>();
    private long probedAt = System.nanoTime();

    Ejection(Ring ring, Coordinator coordinator, Duration after) {
        this.ring = ring;
        this.coordinator = coordinator;
        this.after = after;
    }

    void step() {
        Topology topology = ring.topology();
        RingRecord record = topology.record();
        if (record.epoch() == 0 || !record.to().isRing() || record.has(RingRecord.Flag.OFFLINE_ONLY)) {
            return;
        }
        List<Node> down = topology.nodes().stream().filter(node -> !node.isUp()).toList();
        if (down.isEmpty() && topology.isStable()) {
            rejoin(topology);
        } else if (!down.isEmpty()
                && down.stream().allMatch(node -> node.line().downFor().compareTo(after) >= 0)) {
            eject(topology, down.stream().map(Node::name).collect(Collectors.toUnmodifiableSet()));
        }
    }

    private void eject(Topology topology, Set<String> names) {
        Optional<RingRecord> next = topology.record().ejecting(names);
        if (next.isPresent() && mostNodesConsent(topology) && coordinator.advance(topology, next.get())) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The nodes " + names + " are ejected, after being down for " + after.toMillis()
                            + " ms. Their keys are given up, and the other nodes take their share.");
            reachable.keySet().removeAll(names);
            names.forEach(this::veto);
        }
    }

    private boolean mostNodesConsent(Topology topology) {
        List<Node> voters = topology.nodes();
        // An instance that cannot win must not hold the locks that another needs.
        if (!areMost(voters.stream().filter(Node::isUp).toList(), voters)) {
            return false;
        }
        List<Node> granted = voters.stream()
                .filter(Node::isUp)
                .takeWhile(node -> new Control(ring, topology).lockOn(node, "eject", VOTE))
                .toList();
        ring.loop().awaitEach(granted, ring.keeper()::reconcile);
        return areMost(granted, voters) && topology.isCurrent();
    }

    /** Of an even number, half will do if the first is among them, since only one half can have that. */
    private static boolean areMost(List<Node> some, List<Node> all) {
        return 2 * some.size() > all.size() || (2 * some.size() == all.size() && some.contains(all.get(0)));
    }

    private void rejoin(Topology topology) {
        List<String> ejected =
                topology.record().ejected().stream().map(Layout.Member::name).toList();
        reachable.keySet().retainAll(ejected);
        if (System.nanoTime() - probedAt < PROBE_EVERY.toNanos()) {
            return;
        }
        probedAt = System.nanoTime();
        for (String name : ejected) {
            Boolean answered = reachable.remove(name);
            probe(topology, name);
            if (Boolean.FALSE.equals(answered)) {
                veto(name);
            } else if (answered != null
                    && new Control(ring, topology).lock("unreachable:" + name, Duration.ZERO)
                    && coordinator.advance(topology, topology.record().rejoining(name))) {
                LOG.log(
                        System.Logger.Level.INFO,
                        "Node \"" + name + "\" answers again. It is emptied, and gets its share of the keys back.");
                veto(name);
                return;
            }
        }
    }

    /** In the background, because a silent node takes the whole timeout. */
    private void probe(Topology topology, String name) {
        Optional<NodeConfig> config = ring.addresses().find(topology.record(), name);
        if (config.isPresent() && probing.add(name)) {
            ring.loop()
                    .submit(() -> ring.withProbe(config.get(), server -> isOurs(server, name, topology.record())))
                    .whenComplete((usable, failure) -> {
                        reachable.put(name, failure == null && usable);
                        probing.remove(name);
                    });
        }
    }

    /** It is about to be emptied, and its address may have passed to somebody else's server. */
    private CompletableFuture<Boolean> isOurs(Caller server, String name, RingRecord record) {
        CompletableFuture<Boolean> primary = server.call(Role.ASK).thenApply(role -> !Role.isReplica(role));
        CompletableFuture<Boolean> known = ring.store()
                .look(server)
                .thenCombine(
                        server.call(OwnKeys.SIZE),
                        (held, size) -> held.stored().stream()
                                        .allMatch(stored -> stored.node().equals(name))
                                && held.record()
                                        .map(found -> found.ring().equals(record.ring()))
                                        .orElseGet(() -> OwnKeys.userKeys(size) == 0));
        return primary.thenCombine(known, Boolean::logicalAnd);
    }

    /** It lasts until the next failed probe can renew it. All instances hold it under one name. */
    private void veto(String name) {
        new Control(ring, ring.topology())
                .lockAs(
                        "anyone",
                        "unreachable:" + name,
                        ring.settings().connectTimeout().plusSeconds(2));
    }
}
