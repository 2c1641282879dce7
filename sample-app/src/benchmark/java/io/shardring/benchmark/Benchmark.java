package io.shardring.benchmark;

import io.shardring.routing.CountingCost;
import io.shardring.sample.local.ServerStartException;
import java.util.Locale;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;

/** Runs the chosen parts of the benchmark, and prints their reports. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] args) throws RunnerException {
        try {
            run(Options.from(System.getProperties()));
        } catch (BenchmarkException | ServerStartException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static void run(Options options) throws RunnerException {
        Comparison.run(options);
        if (options.lookup()) {
            System.out.println(KeyLookup.measure(options));
        }
        if (options.counting()) {
            new Runner(Jmh.options(options, CountingCost.class).build())
                    .run()
                    .forEach(result -> System.out.printf(
                            Locale.ROOT,
                            "Counting, %s: %.0f ns%n",
                            result.getPrimaryResult().getLabel(),
                            result.getPrimaryResult().getScore()));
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
}
