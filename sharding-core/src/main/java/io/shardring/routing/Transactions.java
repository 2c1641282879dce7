package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisException;
import io.shardring.command.Command;
import io.shardring.node.Link;
import io.shardring.node.Node;
import io.shardring.node.Rerouted;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Topology;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs one session's transactions: on the node's shared connection, or on the leased one that watches their keys. */
final class Transactions {
    private static final CompletableFuture<?> SENT = completedFuture(true);
    private static final Request UNWATCH = Request.of("UNWATCH");

    private final Dispatch dispatch;
    private final Forward forward;
    private final Scripts scripts;

    /** It has failed if any {@code WATCH} since the last transaction did, and then {@code EXEC} fails too. */
    private @Nullable CompletableFuture<Watch> watch;

    /** Once its topology has ended, the keys may have been written elsewhere, which counts as a conflict. */
    private record Watch(Topology topology, Node node, Link link) {}

    Transactions(Dispatch dispatch, Forward forward, Scripts scripts) {
        this.dispatch = dispatch;
        this.forward = forward;
        this.scripts = scripts;
    }

    boolean isWatching() {
        return watch != null;
    }

    CompletableFuture<?> start(Call call) {
        return switch (call.command().name()) {
            case "WATCH" -> watch(call);
            case "EXEC" -> exec(call);
            default -> {
                unwatch();
                yield call.finishWith(completedFuture(Reply.OK));
            }
        };
    }

    private CompletableFuture<?> watch(Call call) {
        Command command = call.command();
        if (command.keys().isEmpty()) {
            return call.finishWith(completedFuture(Reply.wrongArguments("watch")));
        }
        CompletableFuture<Watch> watching = watch == null
                ? dispatch.run(call, command, topology -> firstWatch(call, topology))
                : watch.thenCompose(held -> send(call, held)
                        .thenApply(reply -> reply.map(Reply::orThrow))
                        .whenComplete((ignored, failure) -> closeIfFailed(held, failure))
                        .thenApply(ignored -> held));
        watch = watching;
        return call.finishWith(watching.thenApply(ignored -> Reply.OK));
    }

    private CompletableFuture<Watch> firstWatch(Call call, Topology topology) {
        Node node = forward.node(call.command(), topology);
        return node.lease().thenCompose(link -> {
            if (!topology.isCurrent()) {
                node.leases().giveBack(link);
                throw new Rerouted();
            }
            Watch held = new Watch(topology, node, link);
            node.leases().watching(link);
            return call.send(node, link, call.request())
                    .thenApply(Reply::orThrow)
                    .thenApply(ignored -> held)
                    .whenComplete((ignored, failure) -> closeIfFailed(held, failure));
        });
    }

    /** Sends the call on the watching connection, after earlier commands. Gives nothing if the watch is out of date. */
    private CompletableFuture<Optional<Reply>> send(Call call, Watch held) {
        if (!held.topology.isCurrent()) {
            return completedFuture(Optional.empty());
        }
        return dispatch.run(call, call.command(), topology -> {
            Node node = forward.node(call.command(), topology);
            scripts.prepare(call.command(), node);
            return node.caughtUp()
                    .thenCompose(ignored -> held.topology.isCurrent()
                            ? call.send(held.node, held.link, call.request()).thenApply(Optional::of)
                            : completedFuture(Optional.empty()));
        });
    }

    private CompletableFuture<?> exec(Call call) {
        CompletableFuture<Watch> watching = watch;
        watch = null;
        if (watching == null) {
            forward.start(call, call.command());
            return SENT;
        }
        return call.finishWith(watching.thenCompose(held -> send(call, held).whenComplete((reply, failure) -> {
                    if (failure == null && reply.isPresent()) {
                        held.node.leases().giveBack(held.link);
                    } else {
                        held.link.close("its transaction did not run");
                    }
                }))
                .thenApply(reply -> reply.orElseGet(() -> conflict(call))));
    }

    /** The replies to {@code MULTI} and to an {@code EXEC} whose watched keys have changed. */
    private static Reply conflict(Call exec) {
        return Reply.array(List.of(Reply.OK, exec.protocol().nilArray()));
    }

    private static void closeIfFailed(Watch held, @Nullable Throwable failure) {
        if (failure != null) {
            held.link.close("its transaction failed");
        }
    }

    void unwatch() {
        if (watch != null) {
            watch.thenAccept(held -> held.link.call(UNWATCH).thenAccept(reply -> {
                closeIfFailed(held, reply.isError() ? new RedisException(reply.text()) : null);
                held.node.leases().giveBack(held.link);
            }));
            watch = null;
        }
    }
}
