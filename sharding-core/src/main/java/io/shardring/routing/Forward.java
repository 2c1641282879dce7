package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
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
    private final Rules rules;
    private final Split split;

    Forward(Ring ring, Dispatch dispatch, Scripts scripts, Rules rules, Split split) {
        this.rules = rules;
        this.split = split;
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
        if (command.kind() == Kind.SPLIT && topology.isRetagged() && topology.stranger(command.keys()) != null) {
            // Its keys shared a tag when it was first routed.
            call.finishWith(split.run(call, command, topology));
            return;
        }
        Node known = call.owner(topology);
        Node node = known != null ? known : node(command, topology);
        CompletableFuture<Optional<Reply>> read =
                mayUseReplica ? ReplicaReads.read(ring, call, node, command, command.request()) : null;
        if (read != null) {
            read.thenAccept(reply -> reply.ifPresentOrElse(call::answer, () -> start(call, command, false)));
            return;
        }
        scripts.prepare(command, node);
        call.forwardTo(node, this, command);
    }

    /** Where a command goes as a whole. Throws if its keys have come apart since it was admitted. */
    Node node(Command command, Topology topology) {
        if (topology.isRetagged()) {
            rules.checkWhole(command);
        }
        if (!command.keys().isEmpty()) {
            return topology.owner(command.keys().get(0));
        }
        Bytes channel = command.channel();
        return channel == null ? topology.anyNode() : topology.publisher(channel);
    }
}
