package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.shardring.command.Kind;
import io.shardring.node.Link;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Ring;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs one session's transactions: on the node's shared connection, or on the leased one that watches their keys. */
final class Transactions {
    private static final CompletableFuture<?> SENT = completedFuture(true);
    private static final Request UNWATCH = Request.of("UNWATCH");

    private final Ring ring;
    private final Scripts scripts;

    /** It has failed if any {@code WATCH} since the last transaction did, and then {@code EXEC} fails too. */
    private @Nullable CompletableFuture<Watch> watch;

    private record Watch(Node node, Link link) {}

    Transactions(Ring ring, Scripts scripts) {
        this.ring = ring;
        this.scripts = scripts;
    }

    boolean isWatching() {
        return watch != null;
    }

    CompletableFuture<?> start(Call call) {
        List<Bytes> keys = call.command().keys();
        Node node = keys.isEmpty() ? ring.topology().anyNode() : ring.topology().owner(keys.get(0));
        return switch (call.command().name()) {
            case "WATCH" -> watch(call, node);
            case "EXEC" -> exec(call, node);
            default -> {
                unwatch();
                yield call.finishWith(completedFuture(Reply.OK));
            }
        };
    }

    private CompletableFuture<?> watch(Call call, Node node) {
        if (call.command().keys().isEmpty()) {
            return call.finishWith(completedFuture(Reply.error("ERR wrong number of arguments for 'watch' command")));
        }
        CompletableFuture<Watch> leased = watch == null
                ? node.lease().thenApply(link -> new Watch(node, link))
                : watch.thenCompose(held -> node.caughtUp().thenApply(ignored -> held));
        CompletableFuture<Watch> watching = leased.thenCompose(held -> call.send(node, held.link, call.request())
                .thenApply(Reply::orThrow)
                .thenApply(ignored -> held)
                .whenComplete((ignored, failure) -> closeIfFailed(held, failure)));
        watch = watching;
        return call.finishWith(watching.thenApply(ignored -> Reply.OK));
    }

    private CompletableFuture<?> exec(Call call, Node node) {
        CompletableFuture<Watch> watching = watch;
        watch = null;
        call.command().members().stream()
                .filter(member -> member.kind() == Kind.SCRIPT)
                .forEach(script -> scripts.prepare(script, node));
        if (watching == null) {
            call.forwardTo(node);
            return SENT;
        }
        return call.finishWith(watching.thenCompose(held -> node.caughtUp()
                .thenCompose(ignored -> call.send(node, held.link, call.request()))
                .whenComplete((ignored, failure) -> {
                    closeIfFailed(held, failure);
                    node.leases().giveBack(held.link);
                })));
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

    /** Gives the replies to {@code MULTI}, each command and {@code EXEC} to those who wait for them. */
    record Outcome(Receiver exec, List<Receiver> members) implements Receiver {
        @Override
        public void answer(Reply sequence) {
            List<Reply> replies = sequence.isError() ? List.of(sequence) : sequence.elements();
            for (int i = 1; i < replies.size() - 1; i++) {
                if (replies.get(i).isError()) {
                    members.get(i - 1)
                            .fail(new RedisCommandExecutionException(
                                    replies.get(i).text()));
                }
            }
            exec.answer(replies.get(0).isError() ? replies.get(0) : replies.get(replies.size() - 1));
        }

        @Override
        public void fail(RuntimeException failure) {
            members.forEach(member -> member.fail(failure));
            exec.fail(failure);
        }

        @Override
        public boolean isCancelled() {
            return exec.isCancelled();
        }

        @Override
        public boolean mayWait() {
            return exec.mayWait();
        }
    }

    /** Reports a refused transaction, once its watch has been dropped. */
    record Failing(Outcome outcome, RuntimeException cause) implements Receiver {
        @Override
        public void answer(Reply ignored) {
            outcome.fail(cause);
        }

        @Override
        public void fail(RuntimeException ignored) {
            outcome.fail(cause);
        }

        @Override
        public boolean isCancelled() {
            return false;
        }

        @Override
        public boolean mayWait() {
            return outcome.mayWait();
        }
    }
}
