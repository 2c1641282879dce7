package io.shardring.benchmark;

import io.shardring.sample.local.LocalServers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Makes each {@link ReshardRun} once a round, on new servers, because a move cannot be repeated on the same data. */
record ReshardBenchmark(Options options) {

    /** Returns the report. */
    String measure() {
        ReshardReport report = new ReshardReport(options);
        List<ReshardRun> turns = new ArrayList<>(ReshardRun.among(options.contenders()));
        for (int round = 1; round <= options.rounds(); round++) {
            for (ReshardRun run : turns) {
                Map<ReshardFigure, Double> figures = measure(run);
                System.err.println(ReshardReport.progress(run, round, figures));
                report.add(run, figures);
            }
            Collections.rotate(turns, 1);
        }
        return report.markdown();
    }

    private Map<ReshardFigure, Double> measure(ReshardRun run) {
        try (LocalServers servers = new LocalServers()) {
            Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
            if (run == ReshardRun.REBALANCE) {
                return ClusterRebalance.measure(servers, new ReshardData(options.keys()));
            }
            List<String> arguments = new ArrayList<>(List.of(
                    run.name(), String.valueOf(options.keys()), options.warmup().toString()));
            Topologies.GROWN.forEach(
                    name -> arguments.add(servers.startRedis(name).address()));
            try (WorkerProcess worker =
                    new WorkerProcess(Contender.SHARDRING, options.jvmOptions(), ReshardWorker.class, arguments)) {
                return ReshardFigure.parse(worker.result("running reshard"));
            }
        }
    }
}
