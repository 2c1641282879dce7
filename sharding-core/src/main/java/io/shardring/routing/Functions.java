package io.shardring.routing;

import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.RecordStore;
import io.shardring.ring.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code FUNCTION LIST} and {@code DUMP}, without the library in which a node keeps the ring's record. */
final class Functions {
    private Functions() {}

    static CompletableFuture<Reply> list(Call call, Topology topology) {
        return Gather.from(call, topology.sources(), call.request())
                .thenApply(lists -> Reply.array(lists.get(0).elements().stream()
                        .filter(library -> !RecordStore.isBackup(library))
                        .toList()));
    }

    /** For a command that can delete every library. */
    static CompletableFuture<Reply> thenBackUp(Call call, Topology topology, RecordStore store) {
        return Gather.from(call, topology.nodes(), call.request())
                .thenCompose(replies -> Futures.settled(topology.nodes().stream()
                                .map(node -> store.backUp(node.line(), topology.record()))
                                .toList())
                        .thenApply(ignored -> replies.get(0)));
    }

    /** The backup is taken out for the length of one transaction. A dump that held it could not be restored here. */
    static CompletableFuture<Reply> dump(Call call, Topology topology) {
        Node node = topology.anchor();
        return RecordStore.backups(node.line()).thenCompose(backups -> {
            if (backups.isEmpty()) {
                return call.send(node, call.request());
            }
            List<Request> requests = new ArrayList<>(List.of(Request.of("MULTI")));
            backups.forEach(backup -> requests.add(Request.of(
                    "FUNCTION", "DELETE", backup.field("library_name").bytes())));
            requests.add(call.request());
            backups.forEach(backup -> requests.add(
                    Request.of("FUNCTION", "LOAD", backup.field("library_code").bytes())));
            requests.add(Request.of("EXEC"));
            return call.send(node, Request.sequence(requests)).thenApply(replies -> {
                replies.elements().forEach(Reply::orThrow);
                return replies.elements().get(requests.size() - 1).elements().get(backups.size());
            });
        });
    }
}
