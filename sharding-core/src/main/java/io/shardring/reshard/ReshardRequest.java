package io.shardring.reshard;

import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ReshardOverrides;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A layout to move to.
 *
 * @param nodes all of them, old and new. One with no name keeps the name of the node at its address, if there is one.
 * @param placement what it leaves unset stays as it is, unless the type changes
 * @param revision above the ring's; null means the next
 */
public record ReshardRequest(
        List<NodeSettings> nodes,
        PlacementSettings placement,
        @Nullable Integer revision,
        ReshardOverrides overrides) {
    public ReshardRequest {
        nodes = List.copyOf(nodes);
    }

    /** To these addresses. Each string may list several, separated by commas. */
    public static ReshardRequest to(String... urls) {
        return to(NodeSettings.listOf(urls));
    }

    public static ReshardRequest to(List<NodeSettings> nodes) {
        return new ReshardRequest(nodes, PlacementSettings.DEFAULTS, null, ReshardOverrides.NONE);
    }

    public ReshardRequest with(ReshardOverrides newOverrides) {
        return new ReshardRequest(nodes, placement, revision, newOverrides);
    }

    public ReshardRequest with(PlacementSettings newPlacement) {
        return new ReshardRequest(nodes, newPlacement, revision, overrides);
    }
}
