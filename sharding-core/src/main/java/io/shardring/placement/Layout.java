package io.shardring.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Everything that decides where keys belong. Addresses are not part of it.
 *
 * @param members kept in name order, so that the order of the user's list does not matter
 */
public record Layout(int virtualNodes, List<Member> members) {

    public Layout {
        members = members.stream().sorted(Comparator.comparing(Member::name)).toList();
    }

    /** Builds the placement, which takes time in proportion to its points. */
    public Placement placement() {
        return new HashRing(this);
    }

    public List<String> names() {
        return members.stream().map(Member::name).toList();
    }

    public Layout with(List<Member> more) {
        return new Layout(
                virtualNodes,
                Stream.concat(members.stream(), more.stream()).distinct().toList());
    }

    public Layout without(Set<String> names) {
        return new Layout(
                virtualNodes,
                members.stream().filter(member -> !names.contains(member.name)).toList());
    }

    /** A node's weight, or 0 if it is no member. */
    public int weight(String name) {
        return members.stream()
                .filter(member -> member.name.equals(name))
                .mapToInt(Member::weight)
                .sum();
    }

    /** How many points a node has on the ring. */
    public long points(String name) {
        return (long) weight(name) * virtualNodes;
    }

    /** What the other layout changes, as the end of a sentence such as "The settings ...". */
    public String differenceTo(Layout other) {
        List<String> changes = new ArrayList<>();
        Stream.of(this, other)
                .flatMap(layout -> layout.names().stream())
                .distinct()
                .sorted()
                .forEach(name -> {
                    if (weight(name) == 0 || other.weight(name) == 0) {
                        changes.add((weight(name) == 0 ? "add \"" : "remove \"") + name + "\"");
                    } else if (weight(name) != other.weight(name)) {
                        changes.add("change the weight of \"" + name + "\" from " + weight(name) + " to "
                                + other.weight(name));
                    }
                });
        if (virtualNodes != other.virtualNodes) {
            changes.add("change virtual-nodes from " + virtualNodes + " to " + other.virtualNodes);
        }
        return String.join(", ", changes);
    }

    /** The part of so many made-up keys that the other layout gives to another node. */
    public double shareMovedBy(Layout other, int keys) {
        Placement before = placement();
        Placement after = other.placement();
        return IntStream.range(0, keys)
                        .mapToObj(i -> Integer.toString(i).getBytes(UTF_8))
                        .filter(key -> !members.get(before.owner(key, 0, key.length))
                                .name
                                .equals(other.members.get(after.owner(key, 0, key.length)).name))
                        .count()
                / (double) keys;
    }

    /** A node as placement sees it. */
    public record Member(String name, int weight) {}
}
