package io.shardring.benchmark;

import static io.shardring.benchmark.Contender.CLUSTER;
import static io.shardring.benchmark.Contender.SHARDRING;
import static io.shardring.benchmark.Contender.SINGLE;
import static io.shardring.benchmark.Contender.TWEMPROXY;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One row of the report.
 *
 * @param unit what its rate counts
 * @param paced whether its rate is fixed, and so says nothing about a contender
 * @param setUp writes its data
 */
record Workload(
        String name,
        String unit,
        Set<Contender> contenders,
        Network network,
        boolean paced,
        Function<Store, Load> setUp) {
    private static final Set<Contender> WITH_SPRING = Set.of(SHARDRING, CLUSTER, TWEMPROXY, SINGLE);
    private static final Set<Contender> BESIDE_CLUSTER = Set.of(SHARDRING, CLUSTER);
    // Spring refuses MULTI on Redis Cluster.
    private static final Set<Contender> BESIDE_SINGLE = Set.of(SHARDRING, SINGLE);

    private static final List<Workload> MAIN = List.of(
            plain("threads-1", store -> KeyLoads.mixed(store, 1)),
            plain("threads-16", store -> KeyLoads.mixed(store, 16)),
            plain("threads-64", store -> KeyLoads.mixed(store, 64)),
            plain("threads-200", store -> KeyLoads.mixed(store, 200)),
            plain("mget", store -> KeyLoads.batches(store, 8, 100, Store::multiGet)),
            plain("pipeline", store -> KeyLoads.batches(store, 8, 100, Store::pipelineGet)),
            spring("reactive", "keys", WITH_SPRING, KeyLoads::reactive),
            spring("scan-small", "keys", BESIDE_CLUSTER, store -> CrossNodeLoads.scan(store, 1_000, 100)),
            spring("scan-large", "keys", BESIDE_CLUSTER, store -> CrossNodeLoads.scan(store, 100_000, 1_000)),
            spring("sinter-small", "calls", BESIDE_CLUSTER, store -> CrossNodeLoads.intersect(store, 20)),
            spring("sinter-large", "calls", BESIDE_CLUSTER, store -> CrossNodeLoads.intersect(store, 10_000)),
            spring("script-small", "calls", BESIDE_CLUSTER, store -> AtomicLoads.script(store, 1)),
            spring("script-large", "calls", BESIDE_CLUSTER, store -> AtomicLoads.script(store, 100)),
            spring("transaction-small", "calls", BESIDE_SINGLE, store -> AtomicLoads.transaction(store, 2)),
            spring("transaction-large", "calls", BESIDE_SINGLE, store -> AtomicLoads.transaction(store, 100)),
            spring("pubsub-small", "messages", BESIDE_CLUSTER, store -> new PubSubLoad(store, 100)),
            spring("pubsub-large", "messages", BESIDE_CLUSTER, store -> new PubSubLoad(store, 65_536)));

    static final List<Workload> ALL =
            Stream.concat(MAIN.stream(), WideWorkloads.all().stream()).toList();

    static Workload named(String name) {
        return ALL.stream()
                .filter(workload -> workload.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Workload plain(String name, Function<Store, Load> setUp) {
        return new Workload(name, "keys", Set.of(Contender.values()), Network.USUAL, false, setUp);
    }

    static Workload spring(String name, String unit, Set<Contender> contenders, Function<TemplateStore, Load> setUp) {
        return new Workload(name, unit, contenders, Network.USUAL, false, store -> setUp.apply((TemplateStore) store));
    }
}
