package io.shardring.benchmark;

import java.util.List;
import java.util.stream.Stream;

/** One way to grow three nodes to four. Callers and garbage collections slow a move, so each has a run of its own. */
enum ReshardRun {
    QUIET("Shardring", Contender.SHARDRING),
    REBALANCE("Redis Cluster", Contender.CLUSTER),
    CALLERS("Shardring with callers", Contender.SHARDRING),
    HEAP("Shardring's heap", Contender.SHARDRING);

    private final String title;
    private final Contender contender;

    ReshardRun(String title, Contender contender) {
        this.title = title;
        this.contender = contender;
    }

    static List<ReshardRun> among(List<Contender> contenders) {
        return Stream.of(values())
                .filter(run -> contenders.contains(run.contender))
                .toList();
    }

    String title() {
        return title;
    }
}
