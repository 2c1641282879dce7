package io.shardring;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operator sees of the ring.
 *
 * @param instances those that are connected to it; empty if the nodes will not list their clients
 * @param yaml the settings that match it
 * @param layout the nodes as those settings list them
 */
public record Overview(RingStatus ring, List<Instance> instances, String yaml, List<ListedNode> layout) {
    /**
     * A running application, as its connection's name shows it.
     *
     * @param name its {@code client-name}, or null
     * @param epoch the last that it has acknowledged
     * @param revision the one in its settings
     * @param state empty, or why no move can go on: {@code notready} or {@code warn}
     */
    public record Instance(
            String id, String address, @Nullable String name, long epoch, int revision, String state, boolean self) {}
}
