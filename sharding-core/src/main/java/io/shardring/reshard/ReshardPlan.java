package io.shardring.reshard;

import java.util.List;

/**
 * What a change of layout would move, and what stands in its way.
 *
 * @param ready whether a reshard with this request would start
 * @param keys how many keys the nodes hold
 * @param bigKeys the largest of the moving keys, if they are over a megabyte
 * @param otherClients connections to the ring's database that do not go through the starter
 * @param yaml the settings that match the new layout
 */
public record ReshardPlan(
        int revision,
        boolean ready,
        long keys,
        long keysToMove,
        long bytesToMove,
        List<Move> moves,
        List<BigKey> bigKeys,
        List<Finding> findings,
        List<OtherClient> otherClients,
        String yaml) {

    /** The keys that go from one node to another. Bytes are as Redis estimates their memory. */
    public record Move(String from, String to, long keys, long bytes) {}

    /**
     * A key that holds up each of its two nodes in turn while it moves.
     *
     * @param key with anything that looks like an id replaced by a star, because ids can be secrets
     * @param pauseMillis a rough estimate, for each node
     */
    public record BigKey(String key, String node, long bytes, long pauseMillis) {}

    /** Something that preflight noticed, with what to do about it. */
    public record Finding(Severity severity, String message) {}

    /** What a finding does to the reshard. */
    public enum Severity {
        /** It starts anyway. */
        WARNING,
        /** It starts only with {@code force}. */
        FORCEABLE,
        /** It does not start. */
        BLOCKER
    }

    /** A connection, as {@code CLIENT LIST} shows it. */
    public record OtherClient(String node, String address, String name, String lastCommand, long idleSeconds) {}
}
