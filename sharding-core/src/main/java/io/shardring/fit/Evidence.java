package io.shardring.fit;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts how often a rule names the node that holds a key, and tells that from luck. */
final class Evidence {
    /** Luck may pass once in e^12 tries, about 160,000. Some hundreds of layouts are tried. */
    private static final double SURPRISE = 12;

    /** How far from guessing to always being right a rule must get. */
    private static final double MIN_SKILL = 0.5;

    private final Map<Integer, Integer> predicted = new HashMap<>();
    private final Map<Integer, Integer> actual = new HashMap<>();
    private int trials;
    private int hits;

    /** The logarithm of the number of orders of so many nodes. */
    static double orders(int nodes) {
        return IntStream.rangeClosed(1, nodes).mapToDouble(Math::log).sum();
    }

    void add(int named, int holder) {
        predicted.merge(named, 1, Integer::sum);
        actual.merge(holder, 1, Integer::sum);
        trials++;
        hits += named == holder ? 1 : 0;
    }

    double share() {
        return trials == 0 ? 0 : hits / (double) trials;
    }

    /** What a rule would score that names each node as often, but at random. */
    private double chance() {
        return actual.entrySet().stream()
                        .mapToDouble(node -> node.getValue() * (double) predicted.getOrDefault(node.getKey(), 0))
                        .sum()
                / ((double) trials * trials);
    }

    boolean isSkilled() {
        return trials > 0 && share() - chance() > MIN_SKILL * (1 - chance());
    }

    /** By Chernoff's bound, which needs trials that are independent. */
    boolean isConvincing(double freedom) {
        return isSkilled() && trials * (term(share(), chance()) + term(1 - share(), 1 - chance())) > SURPRISE + freedom;
    }

    private static double term(double seen, double expected) {
        return seen == 0 ? 0 : seen * Math.log(seen / expected);
    }
}
