package io.shardring.ring;

import io.shardring.node.Dialer;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.placement.Layout;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.ShardringSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Keeps this instance's nodes connected. Its state belongs to the event loop. */
public final class Ring {
    private final Topology topology;
    private final List<Consumer<Node>> connectListeners = new ArrayList<>();
    private final Loop loop;

    public Ring(ShardringSettings settings, Dialer dialer) {
        loop = dialer.loop();
        List<NodeConfig> configs = settings.nodes().stream()
                .sorted(Comparator.comparing(NodeConfig::name))
                .toList();
        topology = new Topology(
                new Layout(
                        settings.virtualNodes(),
                        configs.stream()
                                .map(node -> new Layout.Member(node.name(), node.weight()))
                                .toList()),
                configs.stream()
                        .map(node -> new Node(node, dialer, this::connected))
                        .toList());
    }

    /** For any thread. */
    public Topology topology() {
        return topology;
    }

    /** Hears of each new shared connection. Add listeners before the start. */
    public void onConnected(Consumer<Node> listener) {
        connectListeners.add(listener);
    }

    private void connected(Node node) {
        connectListeners.forEach(listener -> listener.accept(node));
    }

    /** Connects in the background. For any thread. */
    public void start() {
        loop.execute(() -> topology.nodes().forEach(node -> node.line().connect()));
        loop.everyTick(() -> topology.nodes().forEach(Node::tick));
    }

    public void close(String reason) {
        topology.nodes().forEach(node -> node.close(reason));
    }
}
