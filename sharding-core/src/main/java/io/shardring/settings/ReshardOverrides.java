package io.shardring.settings;

import java.util.Set;
import java.util.stream.Collectors;

/**
 * What an operator vouches for, so that a reshard may start although a check objects.
 *
 * @param force goes on despite findings that are marked as forceable
 * @param offline every other instance is stopped, so the move needs no fence
 * @param lost nodes that are stopped for good; their keys are given up
 */
public record ReshardOverrides(boolean force, boolean offline, Set<String> lost) {
    public static final ReshardOverrides NONE = new ReshardOverrides(false, false, Set.of());

    public ReshardOverrides {
        lost = lost.stream().map(String::strip).filter(name -> !name.isEmpty()).collect(Collectors.toUnmodifiableSet());
    }
}
