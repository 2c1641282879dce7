package io.shardring.benchmark;

import static io.shardring.sample.local.LocalServer.HOST;

import io.lettuce.core.cluster.SlotHash;
import io.shardring.sample.local.LocalServer;
import io.shardring.sample.local.LocalServers;
import io.shardring.sample.local.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/** Grows a Redis Cluster from three primaries to four with {@code redis-cli}. */
final class ClusterRebalance {
    /** More keys than a slot holds, so that one MIGRATE carries them all. The default is 10. */
    private static final String PIPELINE = "10000";

    private ClusterRebalance() {}

    static Map<ReshardFigure, Double> measure(LocalServers servers, ReshardData data) {
        Path program = Programs.onPath("redis-cli")
                .orElseThrow(() -> new BenchmarkException(
                        "redis-cli is not on the PATH. Add it, or leave cluster out of -Dcontenders."));
        List<LocalServer> nodes = new Topologies(servers).cluster(Topologies.GROWN);
        List<Jedis> clients =
                nodes.stream().map(node -> new Jedis(HOST, node.port())).toList();
        try {
            data.write(batch -> write(clients, batch));
            double seconds =
                    rebalance(program, nodes.get(0), servers.directory().resolve("rebalance.log"));
            data.checkCount(clients.stream().mapToLong(Jedis::dbSize).sum());
            return Map.of(
                    ReshardFigure.REQUEST_SECONDS,
                    seconds,
                    ReshardFigure.MOVED_KEYS,
                    clients.get(Topologies.NODES.size()).dbSize().doubleValue());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            clients.forEach(Jedis::close);
        }
    }

    private static void write(List<Jedis> clients, Map<String, String> batch) {
        List<Pipeline> pipelines = clients.stream().map(Jedis::pipelined).toList();
        batch.forEach((key, value) ->
                pipelines.get(Topologies.clusterNodeOf(SlotHash.getSlot(key))).set(key, value));
        pipelines.forEach(Pipeline::sync);
    }

    private static double rebalance(Path program, LocalServer entry, Path log) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        program.toString(),
                        "--cluster",
                        "rebalance",
                        entry.address(),
                        "--cluster-use-empty-masters",
                        "--cluster-pipeline",
                        PIPELINE)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        long start = System.nanoTime();
        if (command.start().onExit().join().exitValue() != 0) {
            throw new BenchmarkException("redis-cli could not rebalance:\n" + Files.readString(log));
        }
        return (System.nanoTime() - start) / 1e9;
    }
}
