package io.shardring.benchmark;

import static io.shardring.sample.local.LocalServer.HOST;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import io.shardring.sample.local.LocalServer;
import io.shardring.sample.local.LocalServers;
import io.shardring.sample.local.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** Starts the servers behind a contender, and gives their addresses. */
final class Topologies {
    static final List<String> NODES = List.of("a", "b", "c");
    static final List<String> GROWN = List.of("a", "b", "c", "d");

    private final LocalServers servers;
    private final Network network;
    private final List<ProcessHandle> proxies = new ArrayList<>();

    Topologies(LocalServers servers) {
        this(servers, Network.USUAL);
    }

    Topologies(LocalServers servers, Network network) {
        this.servers = servers;
        this.network = network;
    }

    /** {@code a}, {@code b} and so on, in base 36. */
    static String name(int index) {
        return Integer.toString(10 + index, 36);
    }

    private List<String> names() {
        return IntStream.range(0, network.nodes()).mapToObj(Topologies::name).toList();
    }

    /** The address by which the application reaches a server, with the network's delay. */
    String delayed(String address) {
        return HOST + ":" + delayed(Integer.parseInt(address.substring(HOST.length() + 1)));
    }

    private int delayed(int port) {
        return network.delay().isZero() ? port : DelayRelay.start(port, network.delay());
    }

    /** The processor time that twemproxy has used so far. */
    long proxyCpuNanos() {
        return proxies.stream().mapToLong(Load::cpuNanos).sum();
    }

    String single() {
        return servers.startRedis("single").address();
    }

    List<String> plainNodes() {
        return names().stream().map(name -> servers.startRedis(name).address()).toList();
    }

    /** The index of the cluster node that serves this slot. */
    static int clusterNodeOf(int slot) {
        return clusterNodeOf(slot, NODES.size());
    }

    private static int clusterNodeOf(int slot, int nodes) {
        return slot * nodes / SlotHash.SLOT_COUNT;
    }

    List<String> cluster() {
        return cluster(names()).stream().map(LocalServer::address).toList();
    }

    /** As many nodes as the network has share the slots, and any others join with none. Gives the announced ports. */
    List<LocalServer> cluster(List<String> names) {
        List<LocalServer> nodes = new ArrayList<>();
        List<String> busPorts = new ArrayList<>();
        // All start before any meet, since their connections could take a port that was found free.
        for (String name : names) {
            // The default bus port is 10,000 above the server's, which may be taken or out of range.
            String busPort = String.valueOf(LocalServers.freePort());
            LocalServer node = servers.startRedis(name, "--cluster-enabled", "yes", "--cluster-port", busPort);
            nodes.add(new LocalServer(name, delayed(node.port()), node.process()));
            busPorts.add(busPort);
        }
        for (int i = 0; i < nodes.size(); i++) {
            join(nodes, busPorts, i);
        }
        nodes.forEach(node -> awaitCluster(node, names.size()));
        return nodes;
    }

    private void join(List<LocalServer> nodes, List<String> busPorts, int index) {
        int port = nodes.get(index).port();
        try (Jedis admin = new Jedis(HOST, port)) {
            admin.configSet("cluster-announce-port", String.valueOf(port));
            // Saves the nodes from settling on an epoch each, which takes long when they are many.
            admin.sendCommand(Protocol.Command.CLUSTER, "SET-CONFIG-EPOCH", String.valueOf(index + 1));
            if (index < network.nodes()) {
                admin.clusterAddSlots(IntStream.range(0, SlotHash.SLOT_COUNT)
                        .filter(slot -> clusterNodeOf(slot, network.nodes()) == index)
                        .toArray());
            }
            for (int i = 0; i < index; i++) {
                String other = String.valueOf(nodes.get(i).port());
                admin.sendCommand(Protocol.Command.CLUSTER, "MEET", HOST, other, busPorts.get(i));
            }
        }
    }

    private static void awaitCluster(LocalServer node, int size) {
        Instant deadline = Instant.now().plusSeconds(30);
        try (Jedis admin = new Jedis(HOST, node.port())) {
            while (!admin.clusterInfo().contains("cluster_state:ok")
                    || admin.clusterNodes()
                                    .lines()
                                    .filter(line -> line.contains("master"))
                                    .count()
                            < size) {
                if (Instant.now().isAfter(deadline)) {
                    throw new BenchmarkException("Redis Cluster did not form:\n" + admin.clusterInfo());
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
        }
    }

    String twemproxy() {
        return twemproxy(plainNodes());
    }

    /** Before these nodes, with extra command-line options. */
    String twemproxy(List<String> nodes, String... options) {
        Path program = Programs.onPath("nutcracker")
                .orElseThrow(() -> new BenchmarkException("twemproxy's program, nutcracker, is not on the PATH."
                        + " Debian's package puts it in /usr/sbin. Add it, or leave twemproxy out of -Dcontenders."));
        String address = HOST + ":" + LocalServers.freePort();
        StringBuilder settings = new StringBuilder("""
                benchmark:
                  redis: true
                  hash: murmur
                  distribution: ketama
                  preconnect: true
                  backlog: 1024
                """).append("  listen: " + address + "\n  servers:\n");
        for (int i = 0; i < nodes.size(); i++) {
            settings.append("    - " + nodes.get(i) + ":1 " + name(i) + "\n");
        }
        Path file = servers.directory().resolve("nutcracker.yml");
        try {
            Files.writeString(file, settings, UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> command = new ArrayList<>(List.of(program.toString(), "-c", file.toString()));
        command.addAll(List.of("-o", "/dev/stderr", "-p", "pid"));
        command.addAll(List.of("-a", HOST, "-s", String.valueOf(LocalServers.freePort())));
        command.addAll(List.of(options));
        proxies.add(servers.start("twemproxy", command, "started on pid"));
        return address;
    }
}
