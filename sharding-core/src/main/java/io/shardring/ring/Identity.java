package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Caller;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.settings.Address;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.Seat;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Checks that the server at a node's address really is that node of this ring. */
final class Identity {
    private final Ring ring;
    private final Set<String> confirmed = new HashSet<>();
    private volatile @Nullable InvalidSettingsException failure;

    Identity(Ring ring) {
        this.ring = ring;
    }

    /** What was wrong at the first contact with a configured node, or null. For any thread. */
    @Nullable
    InvalidSettingsException failure() {
        return failure;
    }

    void confirmed(Node node) {
        confirmed.add(node.name());
    }

    /** A check that fails at the first contact means that the settings are wrong, and then nothing is served. */
    void report(Node node, @Nullable Throwable outcome) {
        boolean configured = ring.settings().nodes().contains(node.config())
                && ring.topology().sources().contains(node);
        if (outcome != null
                && Futures.cause(outcome) instanceof InvalidSettingsException wrong
                && configured
                && !confirmed.contains(node.name())) {
            stop(wrong);
        }
    }

    void stop(InvalidSettingsException wrong) {
        if (failure == null) {
            failure = wrong;
            ring.refuse(wrong.problem() + " " + wrong.cure());
        }
    }

    private RingRecord record() {
        return ring.topology().record();
    }

    void checkRing(Node node, RingRecord stored) {
        if (record().epoch() == 0) {
            // This instance could not record its layout, and now somebody has recorded one.
            try {
                Joiner.checkLayout(ring.settings(), stored);
            } catch (InvalidSettingsException e) {
                stop(e);
                throw e;
            }
        } else if (!stored.ring().equals(record().ring())) {
            throw new InvalidSettingsException(
                    "nodes",
                    node + " belongs to another ring than the other nodes.",
                    "Correct its address, or make it forget that ring.");
        }
    }

    void checkName(Node node, RecordStore.Stored stored) {
        boolean hadLeft = !stored.record().addresses().containsKey(stored.node());
        Address recorded = record().addresses().get(node.name());
        if (hadLeft && recorded != null && !recorded.equals(node.config().address())) {
            throw new InvalidSettingsException(
                    "nodes",
                    node + " is a server that has left the ring.",
                    "Use the address that is recorded for it, " + recorded.url() + ".");
        }
        if (!hadLeft && !stored.node().equals(node.name())) {
            throw new InvalidSettingsException(
                    "nodes",
                    node + " is the server of node \"" + stored.node() + "\".",
                    "Keep each name with the server that holds its keys.");
        }
    }

    /** A node may have a new address, but two servers must never both act as it. */
    CompletableFuture<?> checkAddress(Node node, Caller server) {
        Address recorded = record().addresses().get(node.name());
        if (confirmed.contains(node.name())
                || !ring.addresses().isTrusted()
                || recorded == null
                || recorded.equals(node.config().address())) {
            return completedFuture(true);
        }
        return ring.withProbe(ring.addresses().at(Seat.of(node.name()), recorded), old -> isTwin(old, node, server))
                .handle((twin, unreachable) -> {
                    if (unreachable == null && twin) {
                        throw new InvalidSettingsException(
                                "nodes",
                                node + " has a new address, but another server still answers as that node at "
                                        + recorded.url() + ".",
                                "If the data has been copied, stop the old server. To have its keys moved, give the new server a new name and raise the revision.");
                    }
                    return true;
                });
    }

    /** Whether the old address leads to another primary than the server, which also holds this node's record. */
    private CompletableFuture<Boolean> isTwin(Caller old, Node node, Caller server) {
        return ring.store().read(old).thenCompose(stored -> {
            boolean sameNode = stored.filter(held -> held.node().equals(node.name())
                            && held.record().ring().equals(record().ring()))
                    .isPresent();
            return sameNode
                    ? ServerInfo.of(old)
                            .thenCombine(
                                    ServerInfo.of(server),
                                    (one, other) ->
                                            one.isPrimary() && !one.runId().equals(other.runId()))
                    : completedFuture(false);
        });
    }
}
