package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import io.shardring.resp.Bytes;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times the step from a key's bytes to its node. Public, and not final, because JMH extends it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class KeyLookup {
    private static final int NODES = 100;
    private static final int VIRTUAL_NODES = 1_000;
    // Enough to reach all over the ring, and too many for the branch predictor to learn. A power of two.
    private static final int KEYS = 1 << 16;

    private final Placement ring =
            defaultRing(IntStream.range(0, NODES).mapToObj(i -> "node" + i).toList());
    private final byte[][] keys = IntStream.range(0, KEYS)
            .mapToObj(i -> ("user:" + i).getBytes(UTF_8))
            .toArray(byte[][]::new);
    private int next;

    @Benchmark
    public int owner() {
        byte[] key = keys[next++ & (KEYS - 1)];
        return ring.owner(Bytes.of(key));
    }

    static Placement defaultRing(List<String> names) {
        List<Layout.Member> members =
                names.stream().map(name -> new Layout.Member(name, 1)).toList();
        return new Layout(Scheme.ring(VIRTUAL_NODES), members).placement();
    }

    /** Runs JMH, and returns a line for the report. */
    static String measure(Options options) throws RunnerException {
        RunResult result = new Runner(new OptionsBuilder()
                        .include(KeyLookup.class.getName())
                        .forks(1)
                        .jvmArgs(options.jvmOptions().toArray(String[]::new))
                        .warmupIterations(2)
                        .warmupTime(TimeValue.nanoseconds(options.warmup().toNanos() / 2))
                        .measurementIterations(options.rounds())
                        .measurementTime(TimeValue.nanoseconds(options.turn().toNanos()))
                        .addProfiler(GCProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        return String.format(
                Locale.ROOT,
                "Key lookup on %d nodes (JMH): %.1f ns, %.3f bytes allocated.",
                NODES,
                result.getPrimaryResult().getScore(),
                requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                        .getScore());
    }
}
