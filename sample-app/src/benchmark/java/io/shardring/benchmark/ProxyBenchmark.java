package io.shardring.benchmark;

import static io.shardring.benchmark.Contender.SHARDRING;
import static io.shardring.benchmark.Contender.TWEMPROXY;
import static java.util.Objects.requireNonNull;

import io.shardring.sample.local.LocalServers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Compares the Redis protocol port with twemproxy, on the same three nodes. */
final class ProxyBenchmark {
    static final List<Contender> CONTENDERS = List.of(SHARDRING, TWEMPROXY);

    /** No size suits every case, so there is a twemproxy for each, and each case takes the fastest. */
    private static final List<Integer> MBUF_SIZES = List.of(512, 4096, 16_384, 65_536);

    private final Options options;
    private final Map<Contender, List<ProxyDriver>> candidates = new EnumMap<>(Contender.class);
    private int filledBytes;

    private ProxyBenchmark(Options options) {
        this.options = options;
    }

    /** Returns the report. */
    static String measure(Options options) {
        ProxyDriver.program();
        try (LocalServers servers = new LocalServers()) {
            Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
            return new ProxyBenchmark(options).measure(servers);
        }
    }

    private String measure(LocalServers servers) {
        Topologies topologies = new Topologies(servers);
        List<String> nodes = topologies.plainNodes();
        Path log = servers.directory().resolve("redis-benchmark.log");
        if (options.contenders().contains(TWEMPROXY)) {
            List<ProxyDriver> drivers = new ArrayList<>();
            for (int size : MBUF_SIZES) {
                String address = topologies.twemproxy(nodes, "-m", String.valueOf(size));
                int port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
                drivers.add(new ProxyDriver("twemproxy -m " + size, port, log));
            }
            candidates.put(TWEMPROXY, drivers);
        }
        if (!options.contenders().contains(SHARDRING)) {
            return table();
        }
        int port = LocalServers.freePort();
        try (WorkerProcess proxy = new WorkerProcess(
                SHARDRING, options.jvmOptions(), ProxyWorker.class, List.of("" + port, String.join(",", nodes)))) {
            proxy.awaitReady();
            candidates.put(SHARDRING, List.of(new ProxyDriver(SHARDRING.title(), port, log)));
            return table();
        }
    }

    private String table() {
        StringBuilder table = new StringBuilder(String.format(
                Locale.ROOT,
                "%nRequests a second from %d clients of redis-benchmark; medians of %d rounds of about %s s,"
                        + " +- half their range:%n%n",
                ProxyDriver.CLIENTS,
                options.rounds(),
                options.turn().toMillis() / 1e3));
        table.append("| Value, bytes | Command | Pipeline | Shardring | twemproxy | Its best set-up | Ratio |\n")
                .append("|--:|---|--:|--:|--:|---|--:|\n");
        options.proxyCases().forEach(task -> table.append(compare(task)));
        return table.toString();
    }

    private String compare(ProxyCase task) {
        // The first case also has to load and compile the code that all of them share.
        Duration warmup = options.warmup().multipliedBy(filledBytes == 0 ? 3 : 1);
        if (filledBytes != task.valueBytes()) {
            filledBytes = task.valueBytes();
            candidates.values().forEach(drivers -> drivers.get(0).fill(filledBytes));
        }
        Map<Contender, ProxyDriver> drivers = new EnumMap<>(Contender.class);
        candidates.forEach((contender, setUps) -> drivers.put(contender, fastest(setUps, task, warmup)));

        Map<Contender, List<Measurement>> rounds = new EnumMap<>(Contender.class);
        List<Contender> turns = new ArrayList<>(drivers.keySet());
        for (int round = 1; round <= options.rounds(); round++) {
            for (Contender contender : turns) {
                ProxyDriver driver = requireNonNull(drivers.get(contender));
                Measurement result = driver.measure(task, options.turn());
                System.err.printf(
                        Locale.ROOT,
                        "%-19s round %d  %-18s %,10.0f requests/s  p99 %.2f ms%n",
                        task.name(),
                        round,
                        driver.title(),
                        result.rate(),
                        (double) result.p99Nanos() / 1e6);
                rounds.computeIfAbsent(contender, unused -> new ArrayList<>()).add(result);
            }
            Collections.rotate(turns, 1);
        }
        drivers.values().forEach(driver -> driver.check(filledBytes));
        ProxyDriver peer = drivers.get(TWEMPROXY);
        return String.format(
                Locale.ROOT,
                "| %,d | %s | %d | %s | %s | %s | %s |%n",
                task.valueBytes(),
                task.command().toUpperCase(Locale.ROOT),
                task.pipeline(),
                rate(rounds, SHARDRING),
                rate(rounds, TWEMPROXY),
                peer == null ? "" : peer.title(),
                Report.ratio(rounds, TWEMPROXY::equals));
    }

    /** A contender's set-ups share its time for warming up. */
    private static ProxyDriver fastest(List<ProxyDriver> setUps, ProxyCase task, Duration warmup) {
        TreeMap<Double, ProxyDriver> byRate = new TreeMap<>();
        setUps.forEach(driver -> byRate.put(driver.warmUp(task, warmup.dividedBy(setUps.size())), driver));
        return byRate.lastEntry().getValue();
    }

    private static String rate(Map<Contender, List<Measurement>> rounds, Contender contender) {
        List<Measurement> measurements = rounds.get(contender);
        return measurements == null ? "" : Report.rate(measurements);
    }
}
