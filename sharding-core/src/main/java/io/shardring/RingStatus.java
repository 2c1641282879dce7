package io.shardring;

import io.shardring.node.Traffic;
import io.shardring.placement.Scheme;
import io.shardring.reshard.ReshardStatus;
import io.shardring.routing.HotKeys;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ring's state at one moment.
 *
 * @param revision the number of the running layout
 * @param epoch rises with every change of layout or phase
 * @param phase {@code STARTING} until the record is found; then {@code STABLE}, {@code PREPARE} or {@code MOVING}
 * @param reshard null when no change of layout is under way or asked for
 * @param problem why no command is served, or null
 * @param nodes in name order
 * @param ejected the names of nodes that {@code eject-after} has taken out
 */
public record RingStatus(
        PlacementStatus placement,
        int revision,
        long epoch,
        String phase,
        @Nullable ReshardStatus reshard,
        @Nullable String problem,
        List<NodeStatus> nodes,
        List<String> ejected) {

    /** How keys are given to nodes. What its type has no setting for is null. */
    public record PlacementStatus(
            String type,
            @Nullable String hash,
            @Nullable Integer virtualNodes,
            @Nullable String distribution,
            @Nullable String labels,
            @Nullable String hashTag,
            @Nullable String name) {
        static PlacementStatus of(Scheme scheme) {
            Map<String, String> settings = scheme.settings();
            return new PlacementStatus(
                    scheme.type().text(),
                    settings.get("hash"),
                    scheme.virtualNodes() == 0 ? null : scheme.virtualNodes(),
                    settings.get("distribution"),
                    settings.get("labels"),
                    settings.get("hash-tag"),
                    settings.get("name"));
        }
    }

    /**
     * One node, as it answered just now.
     *
     * @param address has no credentials
     * @param share the part of all keys that the placement gives it; shares add up to 1
     * @param keys how many it holds, or null if it did not say
     * @param error why it is down, or null
     * @param members a Sentinel group's primary and replicas; otherwise empty
     * @param spans its range or slots, under those placements
     * @param label what the placements {@code twemproxy} and {@code jedis} hash for it
     * @param server null if it did not say
     * @param traffic this instance's
     */
    public record NodeStatus(
            String name,
            String address,
            int weight,
            double share,
            Status status,
            @Nullable Long keys,
            @Nullable String error,
            List<MemberStatus> members,
            @Nullable String spans,
            @Nullable String label,
            @Nullable ServerStatus server,
            Traffic.Recent traffic,
            List<HotKeys.HotKey> hotKeys) {}

    /**
     * What a server says of itself.
     *
     * @param memoryLimitBytes 0 for none
     * @param commandsPerSecond from all its clients
     */
    public record ServerStatus(long memoryBytes, long memoryLimitBytes, long clients, long commandsPerSecond) {}

    /**
     * One server of a Sentinel group.
     *
     * @param role {@code primary} or {@code replica}
     * @param lagBytes how much of the primary's writes a replica has not confirmed, or null if that is unknown
     * @param lagSeconds since it last confirmed any
     */
    public record MemberStatus(
            String address,
            String role,
            Status status,
            @Nullable Long lagBytes,
            @Nullable Long lagSeconds) {}

    /** Whether a node answers. */
    public enum Status {
        UP,
        DOWN
    }
}
