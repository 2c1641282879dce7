package io.shardring.benchmark;

import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The benchmark's options, as JMH's. */
final class Jmh {
    private Jmh() {}

    static ChainedOptionsBuilder options(Options options, Class<?> benchmark) {
        return new OptionsBuilder()
                .include(benchmark.getName())
                .forks(1)
                .jvmArgs(options.jvmOptions().toArray(String[]::new))
                .warmupIterations(2)
                .warmupTime(TimeValue.nanoseconds(options.warmup().toNanos() / 2))
                .measurementIterations(options.rounds())
                .measurementTime(TimeValue.nanoseconds(options.turn().toNanos()))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }
}
