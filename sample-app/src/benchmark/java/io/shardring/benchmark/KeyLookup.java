package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;

/**
 * Times the step from a key's bytes to its node, for each of {@link Lookups} in a JVM of its own. Public, and not final,
 * because JMH extends it.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class KeyLookup {
    private static final String PLACEMENT = "placement";

    // Enough to reach all over the ring, and too many for the branch predictor to learn. A power of two.
    private static final int KEYS = 1 << 16;

    /** One of the names in {@link Lookups}. */
    @Param("")
    public String placement = "";

    private final byte[][] keys = IntStream.range(0, KEYS)
            .mapToObj(i -> ("user:" + i).getBytes(UTF_8))
            .toArray(byte[][]::new);

    @SuppressWarnings("NullAway.Init")
    private ToIntFunction<byte[]> lookup;

    private int next;

    @Setup
    public void build() {
        lookup = requireNonNull(Lookups.all(KEYS).get(placement), placement).get();
    }

    @Benchmark
    public int owner() {
        return lookup.applyAsInt(keys[next++ & (KEYS - 1)]);
    }

    static Placement defaultRing(List<String> names) {
        List<Layout.Member> members =
                names.stream().map(name -> new Layout.Member(name, 1)).toList();
        return new Layout(Scheme.ring(Scheme.DEFAULT_VIRTUAL_NODES), members).placement();
    }

    /** Runs JMH, and returns a table for the report. */
    static String measure(Options options) throws RunnerException {
        Collection<RunResult> results = new Runner(Jmh.options(options, KeyLookup.class)
                        .param(PLACEMENT, Lookups.all(KEYS).keySet().toArray(String[]::new))
                        .addProfiler(GCProfiler.class)
                        .build())
                .run();
        return "Key lookup on " + Lookups.NODES
                + " nodes (JMH):\n\n| Placement | ns | Bytes allocated |\n|---|--:|--:|\n"
                + results.stream().map(KeyLookup::row).collect(Collectors.joining("\n"));
    }

    private static String row(RunResult result) {
        return String.format(
                Locale.ROOT,
                "| %s | %.1f | %.0f |",
                result.getParams().getParam(PLACEMENT),
                result.getPrimaryResult().getScore(),
                requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                        .getScore());
    }
}
