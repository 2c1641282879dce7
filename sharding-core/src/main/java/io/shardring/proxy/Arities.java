package io.shardring.proxy;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.node.Line;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Ring;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Finds the errors that Redis gives before it runs or queues a command. No node sees a transaction before {@code EXEC},
 * whose error does not say which command was wrong. It belongs to the event loop.
 */
final class Arities {
    private static final long ANY = -1;

    /** Of the commands that reach no node. */
    private static final Map<String, Integer> OWN = Map.of(
            "MULTI", 1, "DISCARD", 1, "UNWATCH", 1, "SELECT", 2, "CLIENT GETNAME", 2, "CLIENT ID", 2, "CLIENT INFO", 2);

    private final Ring ring;

    /** As {@code COMMAND INFO} gives them: a negative number is a minimum. */
    private final Map<String, Long> known = new HashMap<>();

    Arities(Ring ring) {
        this.ring = ring;
    }

    /** The error for a command that is answered without a node, and has a wrong number of arguments. */
    static Optional<Reply> ownObjection(String name, Request request) {
        return OWN.getOrDefault(name, request.size()) == request.size()
                ? Optional.empty()
                : Optional.of(Reply.wrongArguments(name));
    }

    /** The error for an unknown name or a wrong number of arguments. Nothing if no node can tell now. */
    CompletableFuture<Optional<Reply>> objection(Command command) {
        Request request = command.request();
        String name = request.word(0);
        Long arity = known.get(name);
        if (arity != null) {
            boolean fits = arity < 0 ? request.size() >= -arity : request.size() == arity;
            return completedFuture(fits ? Optional.empty() : Optional.of(Reply.wrongArguments(name)));
        }
        Line line = ring.topology().anyNode().line();
        return line.call(Request.of("COMMAND", "INFO", request.argument(0)))
                .thenCompose(info -> {
                    List<Reply> fields =
                            info.isError() ? List.of() : info.elements().get(0).elements();
                    if (fields.isEmpty() && command.kind() == Kind.UNKNOWN) {
                        return info.isError()
                                ? completedFuture(Optional.<Reply>empty())
                                : line.call(request).thenApply(Optional::of);
                    }
                    known.put(name, fields.isEmpty() ? ANY : fields.get(1).integer());
                    return objection(command);
                })
                .exceptionally(failure -> Optional.empty());
    }
}
