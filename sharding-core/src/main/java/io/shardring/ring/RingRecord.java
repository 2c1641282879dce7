package io.shardring.ring;

import io.shardring.placement.Layout;
import io.shardring.settings.Address;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.ShardringSettings;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The running layout, as every node stores it. The highest epoch wins.
 *
 * @param ring a random name, which tells one ring from another
 * @param epoch 0 until the record is in force
 * @param fromRevision the revision that a cancelled move goes back to
 * @param to equal to {@code from} while the ring is stable
 * @param addresses by name, as written and with no credentials
 * @param lost members of {@code from} whose keys are given up
 * @param ejected members of the revision's layout that are out of the ring for now, or on their way out or back
 */
public record RingRecord(
        String ring,
        long epoch,
        Phase phase,
        int revision,
        int fromRevision,
        Layout from,
        Layout to,
        Map<String, Address> addresses,
        Set<String> lost,
        List<Layout.Member> ejected,
        Set<Flag> flags) {

    public RingRecord {
        ejected = ejected.stream()
                .distinct()
                .sorted(Comparator.comparing(Layout.Member::name))
                .toList();
    }

    /** A fact that holds beyond the layouts. */
    public enum Flag {
        /** Some instance cannot name its connections, so a fence would miss it. */
        OFFLINE_ONLY,
        /** This move has no fence, because the operator has stopped the other instances. */
        OFFLINE,
        /** This move takes back or replaces another, so it cannot be cancelled. */
        REVERSAL
    }

    /** What the settings describe, before it is recorded. */
    public static RingRecord proposal(ShardringSettings settings) {
        return new RingRecord(
                UUID.randomUUID().toString(),
                0,
                Phase.STABLE,
                settings.revision(),
                settings.revision(),
                settings.layout(),
                settings.layout(),
                addresses(settings.nodes()),
                Set.of(),
                List.of(),
                Set.of());
    }

    public static Map<String, Address> addresses(Collection<NodeConfig> nodes) {
        return nodes.stream()
                .collect(Collectors.toMap(NodeConfig::name, NodeConfig::address, (first, second) -> second));
    }

    /** Members of either layout, in name order. */
    public List<String> names() {
        return Stream.of(from, to)
                .flatMap(layout -> layout.names().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Those of them whose keys are not given up. */
    public List<String> namesNotLost() {
        return names().stream().filter(name -> !lost.contains(name)).toList();
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** The node on which this record's successor is decided: the first name in {@code from} that is not lost. */
    public String anchor(RingRecord successor) {
        return from.names().stream()
                .filter(name -> !lost.contains(name) && !successor.lost.contains(name))
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    RingRecord inForce() {
        return stable(from, revision, addresses, flags);
    }

    RingRecord markedOfflineOnly() {
        return stable(from, revision, addresses, Set.of(Flag.OFFLINE_ONLY));
    }

    /** The start of a move, or just a new revision if the layout stays. Only an offline move clears the offline mark. */
    public RingRecord changedTo(Layout target, int newRevision, Map<String, Address> all, ReshardOverrides overrides) {
        Set<Flag> kept = overrides.offline() ? Set.of(Flag.OFFLINE) : flags;
        return target.equals(from)
                ? stable(from, newRevision, all, kept)
                : new RingRecord(
                        ring,
                        epoch + 1,
                        Phase.PREPARE,
                        newRevision,
                        revision,
                        from,
                        target,
                        all,
                        overrides.lost(),
                        ejected,
                        kept);
    }

    /** Whether this move ejects a node or brings one back, which keeps the revision. */
    public boolean isAutomatic() {
        return phase != Phase.STABLE && revision == fromRevision;
    }

    /** The layout that this revision's settings describe: with its ejected nodes. */
    public Layout intended() {
        return revision == fromRevision ? to.with(ejected) : to;
    }

    /** On a ring, no key of the other nodes moves then. */
    public boolean onlyDropsLostNodes() {
        return from.isRing() && !has(Flag.REVERSAL) && to.equals(from.without(lost));
    }

    /** The record that ejects these nodes. There is none during an operator's move, or if no node would be left. */
    public Optional<RingRecord> ejecting(Set<String> names) {
        boolean moving = phase != Phase.STABLE;
        // A node that fails on its way back turns that move round.
        boolean back = !from.names().containsAll(names);
        Set<String> gone = Stream.concat(lost.stream(), names.stream()).collect(Collectors.toUnmodifiableSet());
        Layout source = back ? to : from;
        Layout target = (back ? from : to).without(gone);
        if ((moving && !isAutomatic())
                || source.without(gone).members().isEmpty()
                || target.members().isEmpty()) {
            return Optional.empty();
        }
        List<Layout.Member> out = Stream.concat(
                        ejected.stream(), to.members().stream().filter(member -> names.contains(member.name())))
                .toList();
        // Once keys may have been written in their new place, there is no way back to cancel to.
        return Optional.of(new RingRecord(
                ring,
                epoch + (moving ? 3 : 1),
                Phase.PREPARE,
                revision,
                revision,
                source,
                target,
                addresses,
                back ? names : gone,
                out,
                moving ? Set.of(Flag.REVERSAL) : flags));
    }

    public RingRecord rejoining(String name) {
        Layout target = from.with(
                ejected.stream().filter(member -> member.name().equals(name)).toList());
        return new RingRecord(
                ring, epoch + 1, Phase.PREPARE, revision, revision, from, target, addresses, Set.of(), ejected, flags);
    }

    public RingRecord moving() {
        return new RingRecord(
                ring, epoch + 1, Phase.MOVING, revision, fromRevision, from, to, addresses, lost, ejected, flags);
    }

    public RingRecord finished() {
        return stable(to, revision, addresses, flags);
    }

    public RingRecord cancelled() {
        return stable(from, fromRevision, addresses, flags);
    }

    /** Its epoch outranks any forward record that the anchor may have lost. */
    public RingRecord reversed() {
        Set<Flag> reversal = EnumSet.of(Flag.REVERSAL);
        reversal.addAll(flags);
        return new RingRecord(
                ring,
                epoch + 3,
                Phase.PREPARE,
                revision + 1,
                revision,
                to,
                from,
                addresses,
                lost,
                ejected,
                Set.copyOf(reversal));
    }

    private RingRecord stable(Layout layout, int newRevision, Map<String, Address> known, Set<Flag> given) {
        // A new revision says for itself which nodes belong to the ring.
        List<Layout.Member> out = ejected.stream()
                .filter(member -> newRevision == fromRevision
                        && layout.member(member.name()).isEmpty())
                .toList();
        Map<String, Address> members = new HashMap<>(known);
        members.keySet().retainAll(Set.copyOf(layout.with(out).names()));
        Set<Flag> lasting = given.contains(Flag.OFFLINE_ONLY) ? Set.of(Flag.OFFLINE_ONLY) : Set.of();
        return new RingRecord(
                ring,
                epoch + 1,
                Phase.STABLE,
                newRevision,
                newRevision,
                layout,
                layout,
                Map.copyOf(members),
                Set.of(),
                out,
                lasting);
    }
}
