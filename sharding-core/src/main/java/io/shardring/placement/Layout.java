package io.shardring.placement;

import java.util.Comparator;
import java.util.List;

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

    /** A node as placement sees it. */
    public record Member(String name, int weight) {}
}
