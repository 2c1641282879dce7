package io.shardring;

import java.util.List;

/**
 * What a scan for the biggest keys has found, so far or in the end.
 *
 * @param total about how many keys there are to scan
 * @param keys the biggest first
 * @param errors one for each node that could not be scanned to its end
 */
public record BigKeys(State state, long scanned, long total, List<Key> keys, List<String> errors) {
    public static final BigKeys NONE = new BigKeys(State.NONE, 0, 0, List.of(), List.of());

    /** How far the scan is. */
    public enum State {
        NONE,
        RUNNING,
        DONE
    }

    /**
     * One of the biggest keys.
     *
     * @param key masked, unless the settings show keys
     * @param bytes its memory; or the size of its dump, where {@code MEMORY} is forbidden
     */
    public record Key(String key, String node, String type, long bytes) {}
}
