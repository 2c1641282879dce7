package io.shardring.move;

import io.shardring.node.Futures;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import java.util.concurrent.CompletableFuture;

/** Counts moved keys on the nodes that they left, so that the count is right whoever moved them. */
public final class Progress {
    private Progress() {}

    static String movedField(RingRecord record) {
        return "moved:" + record.revision();
    }

    /** A node that does not answer counts as none. */
    public static CompletableFuture<Long> keysMoved(Topology topology) {
        return Futures.all(topology.sources().stream()
                        .map(node -> node.line()
                                .ask("HGET", OwnKeys.CONTROL, movedField(topology.record()))
                                .thenApply(count -> Long.valueOf(count.text()))
                                .exceptionally(none -> 0L))
                        .toList())
                .thenApply(counts -> counts.stream().mapToLong(Long::longValue).sum());
    }
}
