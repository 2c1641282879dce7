package io.shardring.reshard.fault;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A kind of reshard. */
enum Change {
    ADD,
    REMOVE,
    REWEIGHT,
    /** Any other layout, so that a node can gain and lose keys in one move. */
    MIXED;

    private static final int MAX_WEIGHT = 3;

    /** Another layout of these nodes, or the same one if this change does not fit it. */
    String apply(String layout, List<String> nodes, Random random) {
        List<String> shuffled = new ArrayList<>(nodes);
        Collections.shuffle(shuffled, random);
        String member = shuffled.stream().filter(layout::contains).findFirst().orElseThrow();
        String others = layout.replace(member, "");
        String changed = switch (this) {
            case ADD ->
                layout
                        + shuffled.stream()
                                .filter(node -> !layout.contains(node))
                                .findFirst()
                                .orElse("");
            case REMOVE -> others.isEmpty() ? layout : others;
            case REWEIGHT -> others + weighted(member, random);
            case MIXED ->
                shuffled.stream()
                        .limit(2 + random.nextInt(nodes.size() - 1))
                        .map(node -> weighted(node, random))
                        .reduce("", String::concat);
        };
        return changed.chars().sorted().mapToObj(Character::toString).reduce("", String::concat);
    }

    private static String weighted(String node, Random random) {
        return node.repeat(1 + random.nextInt(MAX_WEIGHT));
    }
}
