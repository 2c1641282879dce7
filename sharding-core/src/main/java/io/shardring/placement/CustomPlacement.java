package io.shardring.placement;

import java.util.List;
import java.util.function.Function;

/**
 * A rule of your own for which node holds a key. It is a storage format: every instance must give the same answers, for
 * as long as the keys exist. Its methods are called from any thread, and must not block.
 */
public interface CustomPlacement {
    /** What the ring's record calls this rule. A changed rule needs a new name, and the old one until its keys have moved. */
    String name();

    /**
     * Builds the rule for these nodes, which are in the order of the settings.
     *
     * @return gives a node's name for a key's {@linkplain #tag tag}, or throws if such a key has no place
     */
    Function<byte[], String> over(List<Node> nodes);

    /** The part of a key that decides its node. Keys with equal tags can be used together in scripts and transactions. */
    default byte[] tag(byte[] key) {
        return key;
    }

    /** A node as the rule sees it. */
    record Node(String name, int weight) {}
}
