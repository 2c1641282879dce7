package io.shardring.settings;

import io.shardring.placement.CustomPlacement;
import io.shardring.placement.Scheme;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The placement as the user wrote it. Null means the default. It is checked when the settings are built.
 *
 * @param type {@code ring}, {@code modulo}, {@code range}, {@code slots}, {@code twemproxy}, {@code jedis} or {@code custom}
 * @param virtualNodes for {@code ring}: points for each unit of weight
 * @param distribution for {@code twemproxy}: {@code ketama} or {@code modula}
 * @param labels for {@code jedis}: {@code jedis-3} or {@code jedis-2.9}
 * @param hashTag for {@code twemproxy} and {@code jedis}: the two characters round a key's tag
 * @param name for {@code custom}: which of several
 */
public record PlacementSettings(
        @Nullable String type,
        @Nullable String hash,
        @Nullable Integer virtualNodes,
        @Nullable String distribution,
        @Nullable String labels,
        @Nullable String hashTag,
        @Nullable String name) {
    public static final PlacementSettings DEFAULTS = new PlacementSettings(null, null, null, null, null, null, null);

    public static PlacementSettings of(String type) {
        return new PlacementSettings(type, null, null, null, null, null, null);
    }

    public PlacementSettings withHash(String value) {
        return new PlacementSettings(type, value, virtualNodes, distribution, labels, hashTag, name);
    }

    public PlacementSettings withVirtualNodes(int value) {
        return new PlacementSettings(type, hash, value, distribution, labels, hashTag, name);
    }

    public PlacementSettings withDistribution(String value) {
        return new PlacementSettings(type, hash, virtualNodes, value, labels, hashTag, name);
    }

    public PlacementSettings withLabels(String value) {
        return new PlacementSettings(type, hash, virtualNodes, distribution, value, hashTag, name);
    }

    public PlacementSettings withHashTag(String value) {
        return new PlacementSettings(type, hash, virtualNodes, distribution, labels, value, name);
    }

    /**
     * Checks it, and fills in what is not set: from the current scheme if that is of this type, else with defaults.
     *
     * @throws InvalidSettingsException if it cannot work
     */
    public Scheme check(@Nullable Scheme current, List<CustomPlacement> customs) {
        return new SchemeCheck(this, customs).run(current);
    }
}
