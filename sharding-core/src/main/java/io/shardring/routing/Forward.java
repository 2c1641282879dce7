package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Sends a command, or a whole transaction, to one node as it is. Its reply goes straight to the caller. */
final class Forward {
    private final Ring ring;
    private final Dispatch dispatch;
    private final Scripts scripts;

    Forward(Ring ring, Dispatch dispatch, Scripts scripts) {
        this.ring = ring;
        this.dispatch = dispatch;
        this.scripts = scripts;
    }

    void start(Call call, Command command) {
        start(call, command, true);
    }

    private void start(Call call, Command command, boolean mayUseReplica) {
        if (dispatch.isClear(command)) {
            try {
                send(call, command, ring.topology(), mayUseReplica);
            } catch (RuntimeException e) {
                call.finishWith(failedFuture(e));
            }
        } else {
            dispatch.run(call, command, topology -> {
                        send(call, command, topology, mayUseReplica);
                        return completedFuture(true);
                    })
                    .exceptionally(failure -> {
                        call.finishWith(failedFuture(failure));
                        return false;
                    });
        }
    }

    private void send(Call call, Command command, Topology topology, boolean mayUseReplica) {
        Node node = node(command, topology);
        CompletableFuture<Optional<Reply>> read =
                mayUseReplica ? ReplicaReads.read(ring, node, command, command.request()) : null;
        if (read != null) {
            read.thenAccept(reply -> reply.ifPresentOrElse(call::answer, () -> start(call, command, false)));
            return;
        }
        scripts.prepare(command, node);
        call.forwardTo(node, this, command);
    }

    static Node node(Command command, Topology topology) {
        if (!command.keys().isEmpty()) {
            return topology.owner(command.keys().get(0));
        }
        boolean publishes = command.kind() == Kind.PUBLISH && command.request().size() > 1;
        return publishes ? topology.publisher(command.request().argument(1)) : topology.anyNode();
    }
}
