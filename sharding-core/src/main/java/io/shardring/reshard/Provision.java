package io.shardring.reshard;

import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.ring.EventFlags;
import io.shardring.ring.RecordStore;
import io.shardring.ring.Topology;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Gives new nodes what the others have besides keys: function libraries and key events. Empties an ejected one. */
record Provision(Loop loop, Topology topology) {

    void run() {
        List<Node> added = topology.added();
        if (added.isEmpty()) {
            return;
        }
        if (topology.record().isAutomatic()) {
            // After the fence, so that no instance that missed the ejection can write to it any more.
            require(added, "a flush", node -> topology.send(node, RecordStore.emptyUnder(topology.record())));
        }
        Reply libraries = loop.await(() -> topology.anchor().line().ask("FUNCTION", "LIST", "WITHCODE"));
        for (Reply library : libraries.isError() ? List.<Reply>of() : libraries.elements()) {
            if (!RecordStore.isBackup(library)) {
                require(
                        added,
                        "the function library "
                                + library.field("library_name").bytes().quoted(),
                        node -> node.line()
                                .ask(
                                        "FUNCTION",
                                        "LOAD",
                                        "REPLACE",
                                        library.field("library_code").bytes()));
            }
        }
        Reply events = loop.await(() -> topology.anchor().line().call(EventFlags.GET));
        if (!events.isError() && !EventFlags.of(events).isEmpty()) {
            require(added, "the others' key events", node -> EventFlags.add(node.line(), EventFlags.of(events)));
        }
    }

    private void require(List<Node> nodes, String what, Function<Node, CompletableFuture<Reply>> work) {
        List<Reply> replies = loop.awaitAll(nodes, work);
        for (int i = 0; i < nodes.size(); i++) {
            if (replies.get(i).isError()) {
                throw new Fence.Failed(nodes.get(i) + " cannot take " + what + " ("
                        + replies.get(i).text() + ").");
            }
        }
    }
}
