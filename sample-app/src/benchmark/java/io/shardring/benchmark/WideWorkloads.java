package io.shardring.benchmark;

import static io.shardring.benchmark.Contender.CLUSTER;
import static io.shardring.benchmark.Contender.SHARDRING;
import static io.shardring.benchmark.Contender.TWEMPROXY;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Other sizes, types, callers and networks than those of the main table, beside the peers that Spring can use. */
final class WideWorkloads {
    static final String PREFIX = "wide-";
    static final String VIRTUAL = PREFIX + "virtual";

    private static final Set<Contender> CONTENDERS = Set.of(SHARDRING, CLUSTER, TWEMPROXY);
    private static final Duration NEAR = Duration.ofNanos(500_000);
    private static final Duration FAR = Duration.ofMillis(5);

    private WideWorkloads() {}

    static List<Workload> all() {
        return List.of(
                flatOut("value-10b", "keys", store -> KeyLoads.sized(store, 10)),
                flatOut("value-10kb", "keys", store -> KeyLoads.sized(store, 10_000)),
                flatOut("value-1mb", "keys", store -> KeyLoads.sized(store, 1_000_000)),
                flatOut("mget-2", "keys", store -> KeyLoads.batches(store, 8, 2, Store::multiGet)),
                flatOut("mget-10000", "keys", store -> KeyLoads.batches(store, 2, 10_000, Store::multiGet)),
                flatOut("pipeline-2", "keys", store -> KeyLoads.batches(store, 8, 2, Store::pipelineGet)),
                flatOut("pipeline-10000", "keys", store -> KeyLoads.batches(store, 2, 10_000, Store::pipelineGet)),
                flatOut("hash", "calls", StructureLoads::hashes),
                flatOut("zset", "calls", StructureLoads::sortedSets),
                flatOut("cacheable", "calls", FrameworkLoads::cacheable),
                flatOut("session", "sessions", FrameworkLoads::sessions),
                flatOut("json", "keys", DocumentLoad::orders),
                flatOut("skewed", "keys", store -> KeyLoads.skewed(store, 64)),
                flatOut("virtual", "keys", store -> KeyLoads.mixed(store, 1_000).onVirtualThreads()),
                paced("paced", "keys", PacedLoads::moderate),
                paced("stall", "keys", PacedLoads::besideLargeReplies),
                paced("idle", "seconds", IdleLoad::new),
                nodes(1),
                nodes(3),
                nodes(10),
                nodes(50),
                delayed("0.5ms", NEAR, 1),
                delayed("0.5ms", NEAR, 64),
                delayed("5ms", FAR, 1),
                delayed("5ms", FAR, 64));
    }

    private static Workload nodes(int nodes) {
        return mixed("nodes-" + nodes, new Network(nodes, Duration.ZERO), 64);
    }

    private static Workload delayed(String name, Duration delay, int threads) {
        return mixed("delay-" + name + "-" + threads, new Network(Network.USUAL.nodes(), delay), threads);
    }

    private static Workload mixed(String name, Network network, int threads) {
        return new Workload(PREFIX + name, "keys", CONTENDERS, network, false, store -> KeyLoads.mixed(store, threads));
    }

    private static Workload flatOut(String name, String unit, Function<TemplateStore, Load> setUp) {
        return Workload.spring(PREFIX + name, unit, CONTENDERS, setUp);
    }

    private static Workload paced(String name, String unit, Function<Store, Load> setUp) {
        return new Workload(PREFIX + name, unit, CONTENDERS, Network.USUAL, true, setUp);
    }
}
