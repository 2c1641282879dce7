package io.shardring.verify;

import io.shardring.ring.Suggestion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scan of all nodes has found, so far or in the end. It holds no credentials, and no ids from keys.
 *
 * @param summary all of it in a few sentences, with what to do
 * @param placement the one that the keys were checked against; during a move, the one that they go to
 * @param recorded whether that comes from the ring's record on the nodes, and not from the settings
 * @param expected about how many keys there are to scan
 * @param misplaced how many keys the layout would not find, with those that have no place in it
 * @param fits the known placements that would find more of the keys, the best first; empty while it runs
 */
public record Verification(
        State state,
        String summary,
        String placement,
        boolean recorded,
        long scanned,
        long expected,
        long misplaced,
        List<NodeReport> nodes,
        List<Suggestion> fits) {

    /** How far it got, and what it found. */
    public enum State {
        RUNNING,
        /** Every node was scanned to its end, and every key is where the layout looks. */
        OK,
        /** Every node was scanned to its end, and some keys are not. */
        MISPLACED,
        /** Some node was not scanned to its end, or the layout changed meanwhile. */
        INCOMPLETE
    }

    /**
     * One node's part.
     *
     * @param placeless those of the misplaced keys that the layout has no node for
     * @param examples a few misplaced keys, each with where it belongs or why it has no place
     * @param problem why the node was not scanned to its end, or null
     */
    public record NodeReport(
            String name,
            String address,
            long scanned,
            long expected,
            long misplaced,
            long placeless,
            List<String> examples,
            @Nullable String problem) {}
}
