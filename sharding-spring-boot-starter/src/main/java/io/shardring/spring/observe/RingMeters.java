package io.shardring.spring.observe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.shardring.LiveNode;
import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Keeps one factory's meters in one registry in step with its ring, through changes of layout and restarts. */
final class RingMeters {
    private final MeterRegistry registry;
    private final Tags tags;
    private final ReshardMeters reshard = new ReshardMeters();

    /** Registering takes the registry's lock, which is not for the event loop. The thread ends when it is idle. */
    private final Executor changes;

    /** Belongs to that thread. */
    private final Map<String, NodeMeters> nodes = new HashMap<>();

    private volatile double epoch = Double.NaN;
    private volatile double revision = Double.NaN;

    private RingMeters(MeterRegistry registry, Tags tags) {
        this.registry = registry;
        this.tags = tags;
        CustomizableThreadFactory threads = new CustomizableThreadFactory("shardring-meters-");
        threads.setDaemon(true);
        changes = new ThreadPoolExecutor(0, 1, 100, MILLISECONDS, new LinkedBlockingQueue<>(), threads);
    }

    static void bind(ShardringConnectionFactory factory, MeterRegistry registry, Tags tags) {
        RingMeters meters = new RingMeters(registry, tags);
        meters.gauge("shardring.epoch", "Rises with every change of layout or phase", () -> meters.epoch);
        meters.gauge("shardring.revision", "The number of the running layout", () -> meters.revision);
        meters.reshard.register(registry, tags);
        factory.onEachRing(meters::follow);
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).tags(tags).register(registry);
    }

    private void follow(Shardring ring) {
        reshard.follow(ring.resharding());
        ring.watchNodes(now -> changes.execute(() -> update(ring, now)));
    }

    private void update(Shardring ring, List<LiveNode> now) {
        Map<String, LiveNode> byName = now.stream().collect(toMap(LiveNode::name, node -> node));
        for (String name : List.copyOf(nodes.keySet())) {
            nodes.computeIfPresent(name, (ignored, meters) -> {
                LiveNode node = byName.get(name);
                if (node != null && meters.reads(node)) {
                    return meters;
                }
                meters.remove();
                return null;
            });
        }
        now.forEach(node -> nodes.computeIfAbsent(node.name(), name -> NodeMeters.register(node, registry, tags)));
        // Once for each change, so that a scrape need not ask the nodes.
        RingStatus status = ring.overview(true).ring();
        epoch = status.epoch();
        revision = status.revision();
    }
}
