package io.shardring.benchmark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.shardring.sample.local.LocalServers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives the contenders turns at each workload. Each has one JVM for the whole run, and new servers for each network. */
final class Comparison {
    private static final int JAVA_WITH_VIRTUAL_THREADS = 21;

    private final Options options;
    private final Report report;
    private final Map<Contender, WorkerProcess> workers = new EnumMap<>(Contender.class);

    private Comparison(Options options) {
        this.options = options;
        this.report = new Report(options);
    }

    /** Prints the report, and draws the chart if one is wanted. */
    static void run(Options options) {
        new Comparison(options).run();
    }

    private void run() {
        try {
            contendersOf(options.workloads())
                    .forEach(contender -> workers.put(contender, new WorkerProcess(contender, options)));
            if (!workers.isEmpty()) {
                List<Runtime.Version> versions =
                        workers.values().stream().map(WorkerProcess::awaitJava).toList();
                compareAll(versions.get(0));
            }
        } finally {
            workers.values().forEach(WorkerProcess::close);
        }
        options.chart().ifPresent(file -> Chart.write(report.ratiosToBestPeer(), file));
    }

    private void compareAll(Runtime.Version java) {
        List<Workload> workloads = new ArrayList<>(options.workloads());
        if (java.feature() < JAVA_WITH_VIRTUAL_THREADS && workloads.remove(Workload.named(WideWorkloads.VIRTUAL))) {
            System.err.println(WideWorkloads.VIRTUAL + " is left out. It needs -Djdk with Java 21 or later.");
        }
        workloads.stream()
                .collect(groupingBy(Workload::network, LinkedHashMap::new, toList()))
                .forEach(this::compareOn);
        System.out.println(report.markdown(java));
    }

    private void compareOn(Network network, List<Workload> workloads) {
        try (LocalServers servers = new LocalServers()) {
            Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
            Topologies topologies = new Topologies(servers, network);
            List<Contender> contenders = contendersOf(workloads);
            contenders.forEach(contender -> worker(contender).connect(contender.startServers(topologies)));
            contenders.forEach(contender -> worker(contender).awaitReady());
            workloads.forEach(workload -> compare(workload, topologies));
            contenders.forEach(contender -> worker(contender).disconnect());
        }
    }

    private void compare(Workload workload, Topologies topologies) {
        List<Contender> turns = new ArrayList<>(options.contendersOf(workload));
        for (Contender contender : turns) {
            Duration warmup = warmup(workload, worker(contender));
            worker(contender).prepare(workload);
            worker(contender).measure(warmup);
        }
        for (int round = 1; round <= options.rounds(); round++) {
            for (Contender contender : turns) {
                long proxyBefore = topologies.proxyCpuNanos();
                Measurement client = worker(contender).measure(options.turn());
                Measurement measurement = contender == Contender.TWEMPROXY
                        ? client.withCpu(client.cpuNanos(), topologies.proxyCpuNanos() - proxyBefore)
                        : client;
                System.err.println(Report.progress(workload, contender, round, measurement));
                report.add(workload, contender, measurement);
            }
            Collections.rotate(turns, 1);
        }
    }

    /** A JVM's first workload also has to compile the code that all of them share. The wide ones are mostly that code. */
    private Duration warmup(Workload workload, WorkerProcess worker) {
        if (worker.isCold()) {
            return options.warmup().multipliedBy(2);
        }
        return options.warmup().dividedBy(workload.name().startsWith(WideWorkloads.PREFIX) ? 2 : 1);
    }

    private List<Contender> contendersOf(List<Workload> workloads) {
        return workloads.stream()
                .flatMap(workload -> options.contendersOf(workload).stream())
                .distinct()
                .toList();
    }

    private WorkerProcess worker(Contender contender) {
        return requireNonNull(workers.get(contender));
    }
}
