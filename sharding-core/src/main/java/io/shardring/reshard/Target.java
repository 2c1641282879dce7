package io.shardring.reshard;

import static java.util.Objects.requireNonNullElse;

import io.shardring.error.ReshardRefusedException;
import io.shardring.node.Node;
import io.shardring.placement.Layout;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import io.shardring.settings.Address;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import io.shardring.settings.ShardringSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A checked request, against the topology that it would change.
 *
 * @param record the one that would start the move
 * @param nodes the new layout's, with the credentials that this instance would use
 */
record Target(Topology from, RingRecord record, List<NodeConfig> nodes, ReshardOverrides overrides) {

    static Target of(Ring ring, ReshardRequest request) {
        Topology topology = ring.topology();
        RingRecord current = topology.record();
        Scheme scheme =
                request.placement().check(current.to().scheme(), ring.settings().customPlacements());
        List<NodeConfig> given = ring.settings().checkNodes(request.nodes(), scheme.type());
        if (given.stream()
                .anyMatch(node -> node.credentials().password() != null
                        || node.credentials().username() != null)) {
            throw new ReshardRefusedException(
                    "A request cannot carry credentials, because the other instances would not get"
                            + " them. Use the ring's own on the new node, or list it in the settings and raise revision.");
        }
        List<NodeConfig> nodes =
                given.stream().map(node -> inRing(ring, topology, scheme, node)).toList();
        if (nodes.stream().map(NodeConfig::name).distinct().count() < nodes.size()) {
            throw new ReshardRefusedException("Two of the nodes would have one name. Name each of them.");
        }
        return of(
                topology,
                nodes,
                scheme,
                requireNonNullElse(request.revision(), current.revision() + 1),
                request.overrides());
    }

    /** A bare address stands for the node that is there, with its name, weight, label and TLS. */
    private static NodeConfig inRing(Ring ring, Topology topology, Scheme scheme, NodeConfig given) {
        String bareName = given.address().defaultName();
        Optional<Node> there = topology.nodes().stream()
                .filter(node -> node.config()
                        .address()
                        .identity()
                        .equals(given.address().identity()))
                .findFirst();
        if (there.isEmpty() || !given.name().equals(bareName)) {
            return ring.addresses().at(given.seat(), given.address());
        }
        Layout layout = topology.record().to();
        // An imported node is named after its address, and its keys stay only if its weight and label do.
        boolean labelled = scheme.type().isLabelled()
                && scheme.equals(layout.scheme())
                && given.seat().unnamed() != null;
        Seat seat = layout.member(there.get().name())
                .filter(member -> labelled || !member.name().equals(bareName))
                .map(member -> keeping(given.seat(), member, layout.scheme(), scheme))
                .orElse(given.seat());
        return ring.addresses().at(seat, there.get().config().address());
    }

    private static Seat keeping(Seat given, Layout.Member member, Scheme before, Scheme after) {
        boolean weighted = after.type() != PlacementType.MODULO && after.type() != PlacementType.RANGE;
        boolean sameLabel =
                given.label() == null && before.equals(after) && after.type().isLabelled();
        int weight = before.equals(after) ? member.weight() : Math.max(1, member.weight());
        return new Seat(
                member.name(),
                given.weight() == 1 && weighted ? weight : given.weight(),
                null,
                sameLabel ? member.label() : given.label(),
                given.range(),
                given.slots());
    }

    /** What this instance's own settings ask for. */
    static Target configured(Ring ring) {
        ShardringSettings settings = ring.settings();
        return of(
                ring.topology(),
                settings.nodes(),
                settings.layout().scheme(),
                settings.revision(),
                settings.reshard().overrides());
    }

    private static Target of(
            Topology topology, List<NodeConfig> nodes, Scheme scheme, int revision, ReshardOverrides overrides) {
        RingRecord current = topology.record();
        if (!topology.isStable()) {
            throw new ReshardRefusedException(
                    "Keys are still moving to revision " + current.revision() + ". Wait for that, or reverse it.");
        }
        if (revision <= current.revision()) {
            throw new ReshardRefusedException("The ring is at revision " + current.revision()
                    + ", and a reshard needs a higher one than that, not " + revision + ".");
        }
        Layout layout = Seating.of(scheme, nodes).after(current.to());
        // Jedis allows a repeated label, so a fleet that was taken over may keep one.
        if (layout.repeatsALabel() && !current.to().repeatsALabel()) {
            throw new ReshardRefusedException(
                    "Two nodes would have one label, so the later would take the keys of both."
                            + " An unnamed node's label comes from its place in the list. Give the new node a name.");
        }
        Set<String> lost = overrides.lost();
        if (!current.from().names().containsAll(lost)
                || lost.stream().anyMatch(layout.names()::contains)
                || lost.containsAll(current.from().names())) {
            throw new ReshardRefusedException("The lost nodes " + lost + " must be among "
                    + current.from().names() + ", must not be all of them, and must not be in the new layout.");
        }
        Map<String, Address> addresses = new HashMap<>(current.addresses());
        addresses.putAll(
                RingRecord.addresses(Stream.concat(topology.nodes().stream().map(Node::config), nodes.stream())
                        .toList()));
        return new Target(
                topology, current.changedTo(layout, revision, Map.copyOf(addresses), overrides), nodes, overrides);
    }

    /** The current nodes that are not given up. */
    List<Node> sources() {
        return from.nodes().stream()
                .filter(node -> !overrides.lost().contains(node.name()))
                .toList();
    }
}
