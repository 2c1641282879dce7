package io.shardring.spring.observe;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.shardring.LiveNode;
import io.shardring.node.Traffic;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One node's meters. They read the core's counters when a registry asks, so they cost a call nothing. */
final class NodeMeters {
    private static final int UNBOUNDED = Traffic.BUCKETS.size();

    private final MeterRegistry registry;
    private final Tags tags;
    private final Traffic traffic;
    private final List<Meter> meters = new ArrayList<>();

    private NodeMeters(MeterRegistry registry, Tags tags, Traffic traffic) {
        this.registry = registry;
        this.tags = tags;
        this.traffic = traffic;
    }

    static NodeMeters register(LiveNode node, MeterRegistry registry, Tags ring) {
        NodeMeters created = new NodeMeters(registry, ring.and("node", node.name()), node.traffic());
        created.gauge(
                "shardring.node.up",
                "1 unless the node is known to be down",
                () -> node.up().getAsBoolean() ? 1 : 0);
        created.registerCounts();
        created.registerLatency();
        return created;
    }

    /** A restart, or a node that comes back under its name, brings new counters. */
    boolean reads(LiveNode node) {
        return traffic.equals(node.traffic());
    }

    void remove() {
        meters.forEach(registry::remove);
    }

    private void registerCounts() {
        gauge("shardring.queue.depth", "Requests that wait to be written or answered", traffic::queued);
        counter("shardring.commands", "Commands that the node answered", tags, Traffic::commands);
        counter("shardring.batches", "Writes to the node's sockets that carried commands", tags, Traffic::batches);
        counter("shardring.batch.commands", "Commands in those writes", tags, Traffic::batchedCommands);
        for (Traffic.Failure kind : Traffic.Failure.values()) {
            counter(
                    "shardring.errors",
                    "Commands that did not succeed",
                    tags.and("kind", kind.name().toLowerCase(Locale.ROOT)),
                    counts -> counts.failures(kind));
        }
    }

    /** Micrometer's histograms must see each value, so the buckets are counters that are tagged as Prometheus's are. */
    private void registerLatency() {
        meters.add(FunctionTimer.builder(
                        "shardring.latency",
                        traffic,
                        counts -> counts.timedWithin(UNBOUNDED),
                        Traffic::totalNanos,
                        NANOSECONDS)
                .description("Time from a call to the node's reply, without commands that block")
                .tags(tags)
                .register(registry));
        for (int i = 0; i <= UNBOUNDED; i++) {
            int bucket = i;
            counter(
                    "shardring.latency.buckets",
                    "Replies that came within le seconds",
                    tags.and("le", bound(bucket)),
                    counts -> counts.timedWithin(bucket));
        }
        percentile("50", Traffic.Recent::p50Millis);
        percentile("99", Traffic.Recent::p99Millis);
    }

    private static String bound(int bucket) {
        return bucket == UNBOUNDED
                ? "+Inf"
                : BigDecimal.valueOf(Traffic.BUCKETS.get(bucket).toNanos(), 9)
                        .stripTrailingZeros()
                        .toPlainString();
    }

    private void percentile(String percentile, Function<Traffic.Recent, @Nullable Double> millis) {
        meters.add(TimeGauge.builder(
                        "shardring.latency.recent",
                        traffic,
                        MILLISECONDS,
                        counts -> requireNonNullElse(millis.apply(counts.recent()), Double.NaN))
                .description("Latency in the last second, estimated from the buckets")
                .tags(tags.and("percentile", percentile))
                .register(registry));
    }

    private void counter(String name, String description, Tags all, ToDoubleFunction<Traffic> count) {
        meters.add(FunctionCounter.builder(name, traffic, count)
                .description(description)
                .tags(all)
                .register(registry));
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        meters.add(
                Gauge.builder(name, value).description(description).tags(tags).register(registry));
    }
}
