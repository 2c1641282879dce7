package io.shardring.ring;

import io.shardring.node.Caller;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Walks one node's keys, a page at a time, in constant memory. The ring's own keys are left out. */
public final class Scan {
    private final Caller node;
    private final Object pattern;
    private final int count;
    private final Function<List<Bytes>, CompletableFuture<Boolean>> visitor;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();

    private Scan(Caller node, Object pattern, int count, Function<List<Bytes>, CompletableFuture<Boolean>> visitor) {
        this.node = node;
        this.pattern = pattern;
        this.count = count;
        this.visitor = visitor;
    }

    /** Gives each page to the visitor, whose future says whether to go on. Returns whether the walk reached the end. */
    public static CompletableFuture<Boolean> walk(
            Caller node, Object pattern, int count, Function<List<Bytes>, CompletableFuture<Boolean>> visitor) {
        Scan scan = new Scan(node, pattern, count, visitor);
        scan.page("0");
        return scan.done;
    }

    private void page(String cursor) {
        node.ask("SCAN", cursor, "MATCH", pattern, "COUNT", count)
                .thenCompose(reply -> {
                    List<Reply> fields = reply.elements();
                    String next = fields.get(0).text();
                    List<Bytes> keys = OwnKeys.usersAmong(fields.get(1));
                    return visitor.apply(keys).thenAccept(goOn -> {
                        if (goOn && !next.equals("0")) {
                            page(next);
                        } else {
                            done.complete(goOn);
                        }
                    });
                })
                .exceptionally(failure -> {
                    done.completeExceptionally(failure);
                    return null;
                });
    }
}
