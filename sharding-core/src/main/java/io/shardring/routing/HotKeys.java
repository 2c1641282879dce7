package io.shardring.routing;

import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.ring.Ring;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/**
 * Finds each node's most used keys, from a sample of about a thousand keys a second. Memory is bounded, whatever the
 * number and size of the keys. It belongs to the event loop, except for {@link #of}.
 */
public final class HotKeys {
    private static final int SAMPLES_PER_SECOND = 1000;
    private static final long SECOND_TICKS = Duration.ofSeconds(1).dividedBy(Loop.TICK);

    private final Ring ring;
    private final Map<Node, Sketch> sketches = new HashMap<>();
    private volatile Map<Node, List<Sketch.Entry>> published = Map.of();

    /** How many keys one sample stands for. */
    private int stride = 1;

    private int skip;
    private int samples;
    private long seen;
    private long ticks;

    /**
     * A key that stands out.
     *
     * @param key with ids masked, unless the settings show keys
     * @param perSecond this instance's use of it, averaged over the last ten seconds or so
     * @param share its part of all that this instance asks of its node
     */
    public record HotKey(String key, double perSecond, double share) {}

    HotKeys(Ring ring) {
        this.ring = ring;
        ring.loop().everyTick(this::tick);
    }

    /** The hottest first. For any thread. */
    public List<HotKey> of(Node node) {
        return published.getOrDefault(node, List.of()).stream()
                .map(entry -> new HotKey(ring.settings().shown(entry.key()), entry.perSecond(), entry.share()))
                .toList();
    }

    void count(List<Bytes> keys) {
        int at = skip;
        // Random gaps, so that a pattern that repeats cannot hide between the samples.
        for (; at < keys.size(); at += 1 + ThreadLocalRandom.current().nextInt(2 * stride - 1)) {
            sample(keys.get(at));
        }
        skip = at - keys.size();
    }

    private void sample(Bytes key) {
        sketches.computeIfAbsent(ring.topology().owner(key), node -> new Sketch())
                .add(key, stride);
        seen += stride;
        if (++samples % SAMPLES_PER_SECOND == 0) {
            stride *= 2;
        }
    }

    private void tick() {
        if (++ticks % SECOND_TICKS != 0 || sketches.isEmpty()) {
            return;
        }
        stride = (int) (seen / SAMPLES_PER_SECOND) + 1;
        skip = Math.min(skip, 2 * stride);
        seen = 0;
        samples = 0;
        published = sketches.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().hottest()));
        sketches.values().removeIf(sketch -> !sketch.fade());
    }
}
