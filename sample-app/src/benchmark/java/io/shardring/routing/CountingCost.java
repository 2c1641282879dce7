package io.shardring.routing;

import io.shardring.node.Traffic;
import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import io.shardring.resp.Bytes;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Times what meters and hot keys add to the event loop's work. It is in the router's package to reach the sketch. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class CountingCost {
    private static final int KEYS = 1 << 16;

    private final Traffic traffic = new Traffic();
    private final Sketch sketch = new Sketch();
    private final Placement placement = new Layout(
                    Scheme.ring(Scheme.DEFAULT_VIRTUAL_NODES),
                    Stream.of("a", "b", "c")
                            .map(name -> new Layout.Member(name, 1))
                            .toList())
            .placement();
    private final List<Bytes> keys =
            IntStream.range(0, KEYS).mapToObj(i -> Bytes.of("user:" + i)).toList();
    private int next;

    /** With a reading of the clock, which a batch's replies really share, and latencies up to about a millisecond. */
    @Benchmark
    public void eachReply() {
        traffic.written();
        traffic.answered(System.nanoTime() & ((1 << 20) - 1));
    }

    /** Every key is new to the sketch, which is its worst case. */
    @Benchmark
    public int eachSampledKey() {
        Bytes key = keys.get(next++ & (KEYS - 1));
        sketch.add(key, 1);
        return placement.owner(key);
    }
}
