package io.shardring.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Everything that decides where keys belong. Addresses are not part of it.
 *
 * @param members by index and then by name, so the order of the user's list matters only where it gives them an index
 */
public record Layout(Scheme scheme, List<Member> members) {
    public Layout {
        members = members.stream()
                .sorted(Comparator.comparing(Member::index).thenComparing(Member::name))
                .toList();
    }

    /** Builds the placement, which takes time in proportion to its points. */
    public Placement placement() {
        return new Placement(this);
    }

    public List<String> names() {
        return members.stream().map(Member::name).toList();
    }

    public Layout with(List<Member> more) {
        return new Layout(
                scheme,
                Stream.concat(members.stream(), more.stream()).distinct().toList());
    }

    public Layout without(Set<String> names) {
        return new Layout(
                scheme,
                members.stream().filter(member -> !names.contains(member.name)).toList());
    }

    public Optional<Member> member(String name) {
        return members.stream().filter(member -> member.name.equals(name)).findFirst();
    }

    /** A node's weight, or 0 if it is no member. */
    public int weight(String name) {
        return member(name).map(Member::weight).orElse(0);
    }

    /** Whether a node can leave or join with no key passing between the others. */
    public boolean isRing() {
        return scheme.type() == PlacementType.RING;
    }

    /** Whether two members have one label, so that one would take the keys of both. */
    public boolean repeatsALabel() {
        return scheme.type().isLabelled()
                && members.stream().map(Member::label).distinct().count() < members.size();
    }

    private boolean sharesRingWith(Layout other) {
        return isRing() && other.isRing() && scheme.hash().equals(other.scheme.hash());
    }

    /** Whether a move to the other layout can take keys from one node to another. */
    public boolean mayPass(Layout other, String source, String destination) {
        if (member(source).isEmpty() || other.member(destination).isEmpty() || source.equals(destination)) {
            return false;
        }
        // On a ring, keys go only from a node that shrinks or to one that grows.
        return !sharesRingWith(other)
                || other.points(source) < points(source)
                || other.points(destination) > points(destination);
    }

    private long points(String name) {
        return (long) weight(name) * scheme.virtualNodes();
    }

    /** What the other layout changes, as the end of a sentence such as "The settings ...". */
    public String differenceTo(Layout other) {
        List<String> changes = new ArrayList<>();
        Stream.of(this, other)
                .flatMap(layout -> layout.names().stream())
                .distinct()
                .sorted()
                .forEach(name -> difference(name, other).ifPresent(changes::add));
        if (sharesRingWith(other) && !scheme.equals(other.scheme)) {
            changes.add("change virtual-nodes from " + scheme.virtualNodes() + " to " + other.scheme.virtualNodes());
        } else if (!scheme.equals(other.scheme)) {
            changes.add("change the placement from " + scheme + " to " + other.scheme);
        }
        return String.join(", ", changes);
    }

    private Optional<String> difference(String name, Layout other) {
        Member before = member(name).orElse(null);
        Member after = other.member(name).orElse(null);
        String quoted = "\"" + name + "\"";
        if (before == null || after == null) {
            return Optional.of((before == null ? "add " : "remove ") + quoted);
        } else if (before.weight != after.weight) {
            return Optional.of("change the weight of " + quoted + " from " + before.weight + " to " + after.weight);
        } else if (before.equals(after) || !scheme.equals(other.scheme)) {
            return Optional.empty();
        }
        String what = before.index != after.index
                ? "place in the list"
                : !before.label.equals(after.label) ? "label" : scheme.type().text();
        return Optional.of("change the " + what + " of " + quoted);
    }

    /** The part of so many made-up keys that the other layout gives to another node. */
    public double shareMovedBy(Layout other, int keys) {
        Placement before = placement();
        Placement after = other.placement();
        return (other.scheme.type() == PlacementType.RANGE ? after : before)
                        .madeUpKeys(keys)
                        .filter(key ->
                                !members.get(before.owner(key)).name.equals(other.members.get(after.owner(key)).name))
                        .count()
                / (double) keys;
    }

    /**
     * A node as placement sees it. What its type of placement does not use is zero or empty.
     *
     * @param index its place in the list
     * @param label what twemproxy or Jedis hashes for it, before a point's number
     * @param spans its range of ids, or its slots
     */
    public record Member(String name, int weight, int index, String label, Spans spans) {
        /** A member of a ring. */
        public Member(String name, int weight) {
            this(name, weight, 0, "", Spans.NONE);
        }

        Member holding(Spans held) {
            return new Member(name, weight, index, label, held);
        }
    }
}
