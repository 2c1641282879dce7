package io.shardring.ring;

import static java.util.Objects.requireNonNull;

import io.shardring.error.CommandRefusedException;
import io.shardring.node.Exchange;
import io.shardring.node.Node;
import io.shardring.node.Rerouted;
import io.shardring.node.Step;
import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The record of one epoch, with its nodes and placements. Any thread may look up a key. */
public final class Topology {
    private final RingRecord record;
    private final String stamp;
    private final Map<String, Node> byName;
    private final Side from;
    private final Side to;
    private final List<Node> nodes;
    private final boolean twoTags;
    private final boolean retagged;
    private volatile boolean current = true;

    /** One layout, with its nodes in the order of its members. */
    private record Side(Layout layout, Placement placement, List<Node> nodes) {
        int index(Bytes key) {
            return placement.owner(key);
        }
    }

    /** Takes placements, which are costly to build, from the previous topology where it can. */
    Topology(RingRecord record, Map<String, Node> byName, @Nullable Topology previous) {
        this.record = record;
        this.byName = Map.copyOf(byName);
        stamp = RecordStore.stamp(record);
        from = side(record.from(), previous);
        to = record.to().equals(record.from()) ? from : side(record.to(), previous);
        twoTags = !from.placement.tagsLike(to.placement);
        retagged =
                twoTags || (previous != null && (previous.retagged || !previous.to.placement.tagsLike(to.placement)));
        nodes = record.namesNotLost().stream().map(this::node).toList();
    }

    private Side side(Layout layout, @Nullable Topology previous) {
        Placement placement = Stream.ofNullable(previous)
                .flatMap(known -> Stream.of(known.from, known.to))
                .filter(side -> side.layout.equals(layout))
                .map(Side::placement)
                .findFirst()
                .orElseGet(layout::placement);
        return new Side(
                layout, placement, layout.names().stream().map(this::node).toList());
    }

    public RingRecord record() {
        return record;
    }

    String stamp() {
        return stamp;
    }

    public boolean isStable() {
        return record.phase() == Phase.STABLE;
    }

    /** False once a later epoch has been adopted. */
    public boolean isCurrent() {
        return current;
    }

    void retire() {
        current = false;
    }

    public Node node(String name) {
        return requireNonNull(byName.get(name), name);
    }

    Map<String, Node> byName() {
        return byName;
    }

    /** The nodes of both layouts that are not lost, in name order. */
    public List<Node> nodes() {
        return nodes;
    }

    /** The nodes that keys can move from. */
    public List<Node> sources() {
        return from.nodes.stream().filter(node -> !isLost(node)).toList();
    }

    /** The nodes of the layout that holds, or that keys are moving to. */
    public List<Node> destinations() {
        return to.nodes;
    }

    /** The nodes that a move adds. */
    public List<Node> added() {
        List<Node> sources = sources();
        return to.nodes.stream().filter(node -> !sources.contains(node)).toList();
    }

    /** The placement that holds, or that keys are moving to. */
    public Placement placement() {
        return to.placement;
    }

    /** The placement before the move. */
    public Placement sourcePlacement() {
        return from.placement;
    }

    /** Why the key has no node under one of the layouts, as part of a sentence; or null. */
    public @Nullable String refusal(Bytes key) {
        String refusal = to.placement.refusal(key);
        return refusal != null || isStable() ? refusal : from.placement.refusal(key);
    }

    /** Throws if the key has no node. */
    public void requirePlace(Bytes key) {
        String refusal = refusal(key);
        if (refusal != null) {
            throw new CommandRefusedException("The key " + key.quoted() + " has no node, because " + refusal + ".");
        }
    }

    /** The key's tag; two, while keys move between placements that find tags differently. */
    public List<Bytes> tags(Bytes key) {
        return twoTags ? List.of(from.placement.tag(key), to.placement.tag(key)) : List.of(to.placement.tag(key));
    }

    /** The first key that does not share its tags with the first key, or null. */
    public @Nullable Bytes stranger(List<Bytes> keys) {
        if (keys.size() > 1) {
            List<Bytes> tags = tags(keys.get(0));
            for (Bytes key : keys) {
                if (!tags(key).equals(tags)) {
                    return key;
                }
            }
        }
        return null;
    }

    /** Whether every key that starts with this shares its tags with the key. */
    public boolean keepsWith(Bytes prefix, Bytes key) {
        return from.placement.fixesTag(prefix)
                && to.placement.fixesTag(prefix)
                && tags(prefix).equals(tags(key));
    }

    /** How to make two keys stay together. */
    public String tagAdvice() {
        return twoTags
                ? "While keys move to a placement with other tags, they must share a tag under both."
                : to.placement.tagAdvice();
    }

    /** Whether the rule for tags has changed since this instance started, so that a command may have passed under another. */
    public boolean isRetagged() {
        return retagged;
    }

    public Node anchor() {
        return node(record.anchor(record));
    }

    public boolean isLost(Node node) {
        return record.lost().contains(node.name());
    }

    /** The key's node; during a move, the one it is going to. */
    public Node owner(Bytes key) {
        return to.nodes.get(to.index(key));
    }

    /** The place of the key's node among the {@link #destinations}. */
    public int ownerIndex(Bytes key) {
        return to.index(key);
    }

    /** The key's node before the move. */
    public Node source(Bytes key) {
        return from.nodes.get(from.index(key));
    }

    public boolean moves(Bytes key) {
        return !isStable() && source(key) != owner(key);
    }

    /** A node's part of all keys, once any move is over. */
    public double share(Node node) {
        int member = to.nodes.indexOf(node);
        return member < 0 ? 0 : to.placement.share(member);
    }

    /** A node for a command that any can answer: one that is not known to be down, if there is one. */
    public Node anyNode() {
        List<Node> usable = record.phase() == Phase.PREPARE ? sources() : to.nodes;
        return usable.stream().filter(Node::isUp).findFirst().orElse(usable.get(0));
    }

    /**
     * Where to publish. One channel keeps to one node, so that its messages stay in order, unless that is down. Until
     * the fence has passed, subscribers may not be listening on a new node.
     */
    public Node publisher(Bytes channel) {
        Node own = owner(channel);
        return own.isUp()
                ? own
                : to.nodes.stream()
                        .filter(node -> node.isUp() && (record.phase() != Phase.PREPARE || from.nodes.contains(node)))
                        .findFirst()
                        .orElse(own);
    }

    /** Sends a request that is right under this epoch only. It fails with {@link Rerouted} if the epoch ends first. */
    public CompletableFuture<Reply> send(Node node, Request request) {
        Step step = new Step(request, true);
        send(node, step);
        return step;
    }

    public void send(Node node, Exchange routed) {
        if (current) {
            node.line().send(routed);
        } else {
            routed.fail(new Rerouted());
        }
    }
}
