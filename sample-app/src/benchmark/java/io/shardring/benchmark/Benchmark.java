package io.shardring.benchmark;

import static java.util.Objects.requireNonNull;

import io.shardring.sample.local.LocalServers;
import io.shardring.sample.local.ServerStartException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** Starts the servers and a JVM for each contender, gives them turns, and prints the report. */
public final class Benchmark {
    private final Options options;
    private final LocalServers servers;
    private final Report report;
    private final Map<Contender, WorkerProcess> workers = new EnumMap<>(Contender.class);

    private Benchmark(Options options, LocalServers servers) {
        this.options = options;
        this.servers = servers;
        this.report = new Report(options);
    }

    public static void main(String[] args) throws RunnerException {
        LocalServers servers = new LocalServers();
        Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
        try {
            new Benchmark(Options.from(System.getProperties()), servers).run();
        } catch (BenchmarkException | ServerStartException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private void run() throws RunnerException {
        Map<Contender, String> addresses = startServers();
        try {
            addresses.forEach((contender, address) ->
                    workers.put(contender, new WorkerProcess(contender, address, options.jvmOptions())));
            workers.values().forEach(WorkerProcess::awaitReady);
            options.workloads().forEach(this::compare);
        } finally {
            workers.values().forEach(WorkerProcess::close);
            servers.close();
        }
        System.out.println(report.markdown());
        if (options.lookup()) {
            System.out.println(KeyLookup.measure(options));
        }
        if (options.measuresProxies()) {
            System.out.println(ProxyBenchmark.measure(options));
        }
        if (options.reshard()) {
            System.out.println(new ReshardBenchmark(options).measure());
        }
        if (options.failure() && options.contenders().contains(Contender.SHARDRING)) {
            System.out.println(FailureWorker.measure(options));
        }
        if (options.dashboard() && options.contenders().contains(Contender.SHARDRING)) {
            System.out.println(DashboardWorker.measure(options));
        }
    }

    private Map<Contender, String> startServers() {
        Map<Contender, String> addresses = new EnumMap<>(Contender.class);
        for (Workload workload : options.workloads()) {
            for (Contender contender : options.contendersOf(workload)) {
                addresses.computeIfAbsent(contender, unused -> contender.startServers(new Topologies(servers)));
            }
        }
        return addresses;
    }

    private void compare(Workload workload) {
        List<Contender> turns = new ArrayList<>(options.contendersOf(workload));
        for (Contender contender : turns) {
            // A JVM's first workload also has to load and compile the code that all of them share.
            Duration warmup = options.warmup().multipliedBy(worker(contender).isCold() ? 2 : 1);
            worker(contender).prepare(workload);
            worker(contender).measure(warmup);
        }
        for (int round = 1; round <= options.rounds(); round++) {
            for (Contender contender : turns) {
                Measurement measurement = worker(contender).measure(options.turn());
                System.err.println(Report.progress(workload, contender, round, measurement));
                report.add(workload, contender, measurement);
            }
            Collections.rotate(turns, 1);
        }
    }

    private WorkerProcess worker(Contender contender) {
        return requireNonNull(workers.get(contender));
    }
}
