package io.shardring.ring;

import io.shardring.node.Caller;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Walks one node's keys, a page at a time, in constant memory. The ring's own keys are left out. */
public final class Scan {
    private static final Lua SIZES = new Lua("size", "survey");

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

    /** How many keys a walk will find, to show its progress. It is 0 for a user who may not ask, and can still scan. */
    public static CompletableFuture<Long> expected(Caller node) {
        return node.call(OwnKeys.SIZE).thenApply(size -> size.elements().get(0).isError() ? 0 : OwnKeys.userKeys(size));
    }

    /** The memory that each key takes, as an integer; 0 for one that is gone. */
    public static CompletableFuture<List<Reply>> sizes(Caller node, List<Bytes> keys) {
        return node.call(SIZES.call(keys)).thenApply(Reply::elements);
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
