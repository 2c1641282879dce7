package io.shardring.ring;

import io.shardring.node.Node;
import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.resp.Bytes;
import java.util.List;

/** The nodes and the placement at one moment. Immutable, so any thread may look up a key. */
public final class Topology {
    private final Layout layout;
    private final Placement placement;
    private final List<Node> nodes;

    /** The nodes are in the order of the layout's members. */
    Topology(Layout layout, List<Node> nodes) {
        this.layout = layout;
        this.placement = layout.placement();
        this.nodes = List.copyOf(nodes);
    }

    public Layout layout() {
        return layout;
    }

    /** In name order. */
    public List<Node> nodes() {
        return nodes;
    }

    public Node owner(Bytes key) {
        return nodes.get(placement.owner(key.data(), key.from(), key.to()));
    }

    public double share(Node node) {
        return placement.share(nodes.indexOf(node));
    }

    /** A node for a command that any can answer: one that is not known to be down, if there is one. */
    public Node anyNode() {
        return firstUp(0);
    }

    /** Where to publish. One channel keeps to one node, so that its messages stay in order, unless that is down. */
    public Node publisher(Bytes channel) {
        return firstUp(placement.owner(channel.data(), channel.from(), channel.to()));
    }

    private Node firstUp(int start) {
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get((start + i) % nodes.size());
            if (node.isUp()) {
                return node;
            }
        }
        return nodes.get(start);
    }
}
