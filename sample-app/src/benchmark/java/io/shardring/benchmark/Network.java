package io.shardring.benchmark;

import java.time.Duration;

/**
 * The servers that a workload runs on.
 *
 * @param delay added to each round trip between the application and whatever it connects to
 */
record Network(int nodes, Duration delay) {
    static final Network USUAL = new Network(Topologies.NODES.size(), Duration.ZERO);
}
