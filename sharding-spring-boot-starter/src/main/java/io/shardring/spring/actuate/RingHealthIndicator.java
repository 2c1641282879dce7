package io.shardring.spring.actuate;

import io.shardring.RingStatus;
import io.shardring.RingStatus.NodeStatus;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.health.contributor.AbstractHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

/**
 * Reports each node. The ring is down when any node is, because that node's keys cannot be served, and when it serves
 * no command at all. An ejected node is named but does not count, since the others serve its share. A check blocks for
 * at most the ring's timeout.
 */
final class RingHealthIndicator extends AbstractHealthIndicator {
    private final ShardringConnectionFactory factory;

    RingHealthIndicator(ShardringConnectionFactory factory) {
        super("The ring's health check failed");
        this.factory = factory;
    }

    @Override
    protected void doHealthCheck(Health.Builder health) {
        RingStatus ring = factory.getShardring().status();
        List<NodeStatus> nodes = ring.nodes();
        Map<String, Object> details = new LinkedHashMap<>();
        nodes.forEach(node -> details.put(node.name(), describe(node)));
        List<NodeStatus> down = nodes.stream()
                .filter(node -> node.status() != RingStatus.Status.UP)
                .toList();
        if (ring.problem() != null) {
            health.down().withDetail("problem", ring.problem()).withDetail("unavailableShare", 1.0);
        } else {
            health.status(down.isEmpty() ? Status.UP : Status.DOWN)
                    .withDetail(
                            "unavailableShare",
                            down.stream().mapToDouble(NodeStatus::share).sum());
        }
        health.withDetail("nodes", details);
        if (!ring.ejected().isEmpty()) {
            health.withDetail("ejected", ring.ejected());
        }
    }

    private static Map<String, String> describe(NodeStatus node) {
        Map<String, String> description = new LinkedHashMap<>();
        description.put("status", node.status().name());
        description.put("address", node.address());
        if (node.error() != null) {
            description.put("error", node.error());
        }
        return description;
    }
}
