package io.shardring.routing;

import io.shardring.command.Command;
import io.shardring.error.PartialFailureException;
import io.shardring.error.ShardringException;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.node.Rerouted;
import io.shardring.resp.ErrorReply;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Collects the replies to a command that went to several nodes. It never gives a short answer. */
final class Gather {
    private Gather() {}

    /** Sends the same request to each node. */
    static CompletableFuture<List<Reply>> from(Call call, List<Node> nodes, Request request) {
        return all(
                call.command(),
                nodes,
                nodes.stream().map(node -> call.send(node, request)).toList());
    }

    /**
     * Every reply in order, if no node failed or gave an error. Otherwise the first failure, unless the command writes
     * and some node applied it: then a failure that names the nodes on both sides.
     */
    static CompletableFuture<List<Reply>> all(Command command, List<Node> nodes, List<CompletableFuture<Reply>> parts) {
        return Futures.settled(parts).thenApply(ignored -> {
            List<Reply> replies = new ArrayList<>(parts.size());
            for (CompletableFuture<Reply> part : parts) {
                if (part.isCompletedExceptionally() || part.join().isError()) {
                    throw failure(
                            command,
                            nodes,
                            parts.stream()
                                    .map(each -> each.thenApply(Reply::orThrow))
                                    .toList());
                }
                replies.add(part.join());
            }
            return replies;
        });
    }

    private static RuntimeException failure(Command command, List<Node> nodes, List<CompletableFuture<Reply>> parts) {
        List<Throwable> failures =
                parts.stream().map(Futures::failure).filter(Objects::nonNull).toList();
        boolean noneRan = failures.size() == parts.size() && failures.stream().allMatch(Gather::didNotRun);
        return command.spec().readOnly() || noneRan || parts.size() == 1
                ? new CompletionException(failures.get(0))
                : new PartialFailureException(describe(command, nodes, parts), failures.get(0));
    }

    private static boolean didNotRun(Throwable failure) {
        return failure instanceof ErrorReply
                || failure instanceof Rerouted
                || (failure instanceof ShardringException known && !known.mayHaveRun());
    }

    private static String describe(Command command, List<Node> nodes, List<CompletableFuture<Reply>> parts) {
        StringJoiner applied = new StringJoiner(", ").setEmptyValue("no node for certain");
        StringBuilder failed = new StringBuilder();
        for (int i = 0; i < parts.size(); i++) {
            Throwable failure = Futures.failure(parts.get(i));
            String node = "node \"" + nodes.get(i).name() + "\"";
            if (failure == null) {
                applied.add(node);
            } else {
                failed.append(" It failed on ").append(node).append(": ").append(failure.getMessage());
            }
        }
        return command.name() + " was applied on " + applied + "." + failed;
    }
}
