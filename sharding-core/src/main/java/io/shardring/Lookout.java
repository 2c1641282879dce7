package io.shardring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Futures;
import io.shardring.node.Line;
import io.shardring.node.Node;
import io.shardring.ring.Client;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import io.shardring.ring.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gives overviews quickly, and shares them, so that many viewers cost the nodes no more than one. For any thread. */
final class Lookout {
    /** With a frozen node and cold code, the whole answer should still take under 200 ms. */
    private static final Duration WAIT = Duration.ofMillis(70);

    private static final long INTERVAL = TimeUnit.SECONDS.toNanos(1);

    /** After a quiet time, so many more looks than one a second are allowed. */
    private static final int BURST = 3;

    private final Ring ring;
    private final StatusProbe probe;
    private volatile List<Overview.Instance> instances = List.of();
    private CompletableFuture<?> listing = completedFuture(true);
    private @Nullable CompletableFuture<Overview> last;
    private long lastEpoch;
    private long nextLook = System.nanoTime() - BURST * INTERVAL;

    Lookout(Ring ring, StatusProbe probe) {
        this.ring = ring;
        this.probe = probe;
    }

    /** Makes the next overview a new one. */
    synchronized void forget() {
        last = null;
    }

    synchronized CompletableFuture<Overview> overview() {
        long now = System.nanoTime();
        Topology topology = ring.topology();
        if (last == null || topology.record().epoch() != lastEpoch || (last.isDone() && now - nextLook >= 0)) {
            nextLook = Math.min(now, Math.max(nextLook, now - BURST * INTERVAL)) + INTERVAL;
            lastEpoch = topology.record().epoch();
            if (listing.isDone()) {
                listing =
                        ring.loop().submit(() -> Client.list(ownLine(topology))).thenAccept(this::note);
            }
            CompletableFuture<Boolean> listed =
                    Futures.settled(List.of(listing)).completeOnTimeout(true, WAIT.toMillis(), TimeUnit.MILLISECONDS);
            CompletableFuture<RingStatus> asked = probe.take(WAIT);
            // Made while the nodes answer, and not on the event loop.
            String yaml = Yaml.of(topology.record());
            List<ListedNode> layout = ListedNode.of(topology.record());
            last = asked.thenCombine(listed, (status, ignored) -> new Overview(status, instances, yaml, layout));
        }
        return last;
    }

    /** Every instance is connected to every node, so one that answers will do. */
    private static Line ownLine(Topology topology) {
        return topology.nodes().stream()
                .filter(Node::isUp)
                .map(Node::line)
                .min(Line.byLag())
                .orElse(topology.anchor().line());
    }

    /** An instance has several connections, and is as far as the slowest that has read the record. */
    private void note(List<Client> clients) {
        Map<String, Overview.Instance> found = new TreeMap<>();
        for (Client client : clients) {
            client.ringName(ring.settings().database())
                    .ifPresent(name -> found.merge(
                            name.instance(),
                            new Overview.Instance(
                                    name.instance(),
                                    client.get("addr"),
                                    client.ownName(),
                                    name.epoch(),
                                    name.revision(),
                                    name.state(),
                                    name.instance()
                                            .equals(ring.names().current().instance())),
                            (one, other) -> one.epoch() == 0 || (other.epoch() > 0 && other.epoch() < one.epoch())
                                    ? other
                                    : one));
        }
        instances = List.copyOf(found.values());
    }
}
