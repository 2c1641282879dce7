package io.shardring.settings;

import org.jspecify.annotations.Nullable;

/**
 * What the settings say about a node's place among the others. Text is null where it is not set.
 *
 * @param unnamed for a node that was given no name, its host and port in the case in which they were written
 */
public record Seat(
        String name,
        int weight,
        @Nullable String unnamed,
        @Nullable String label,
        @Nullable String range,
        @Nullable String slots) {
    /** For a node whose place does not matter, or is in the record. */
    public static Seat of(String name) {
        return new Seat(name, 1, null, null, null, null);
    }
}
