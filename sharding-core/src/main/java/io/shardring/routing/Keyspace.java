package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Ring;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** The commands that see every key. They show users' keys from all nodes, and none of the ring's own. */
final class Keyspace {
    /** A cursor is a node's own cursor above that node's index. */
    private static final int NODE_BITS = 10;

    private static final Request RANDOM_KEYS = Request.sequence(Collections.nCopies(8, Request.of("RANDOMKEY")));

    private final Ring ring;

    Keyspace(Ring ring) {
        this.ring = ring;
    }

    CompletableFuture<Reply> keys(Call call) {
        return Gather.from(call, ring.topology().nodes(), call.request())
                .thenApply(replies ->
                        Reply.array(replies.stream().flatMap(Keyspace::visible).toList()));
    }

    private static Stream<Reply> visible(Reply keys) {
        return keys.elements().stream().filter(key -> !key.orThrow().isNull() && !OwnKeys.contains(key.bytes()));
    }

    /** Walks the nodes in name order, so that a cursor from one instance works on another. */
    CompletableFuture<Reply> scan(Call call) {
        Request request = call.request();
        List<Node> nodes = ring.topology().nodes();
        if (request.size() < 2) {
            return call.send(nodes.get(0), request);
        }
        long cursor = request.count(1);
        int index = (int) (cursor & ((1 << NODE_BITS) - 1));
        if (cursor < 0 || index >= nodes.size()) {
            return completedFuture(Reply.error("ERR invalid cursor"));
        }
        return call.send(nodes.get(index), Request.of("SCAN", cursor >>> NODE_BITS, request.arguments(2)))
                .thenApply(page -> {
                    List<Reply> fields = page.elements();
                    long own = Long.parseLong(fields.get(0).text());
                    long next =
                            own == 0 ? (index + 1) % nodes.size() : Math.multiplyExact(own, 1L << NODE_BITS) + index;
                    return Reply.array(List.of(
                            Reply.bulk(Long.toString(next)),
                            Reply.array(visible(fields.get(1)).toList())));
                });
    }

    CompletableFuture<Reply> size(Call call) {
        return sizes(call, ring.topology().nodes())
                .thenApply(sizes -> Reply.integer(Arrays.stream(sizes).sum()));
    }

    private static CompletableFuture<long[]> sizes(Call call, List<Node> nodes) {
        if (call.request().size() > 1) {
            Reply.error("ERR wrong number of arguments for '"
                            + call.command().name().toLowerCase(Locale.ROOT) + "' command")
                    .orThrow();
        }
        return Gather.from(call, nodes, OwnKeys.SIZE)
                .thenApply(
                        replies -> replies.stream().mapToLong(OwnKeys::userKeys).toArray());
    }

    /** Picks a node in proportion to its keys. It asks again if that node offered only the ring's own. */
    CompletableFuture<Reply> randomKey(Call call) {
        List<Node> nodes = ring.topology().nodes();
        return sizes(call, nodes)
                .thenCombine(Gather.from(call, nodes, RANDOM_KEYS), (sizes, offers) -> {
                    long total = Arrays.stream(sizes).sum();
                    if (total == 0) {
                        return Optional.of(Reply.NULL);
                    }
                    int index = 0;
                    for (long pick = ThreadLocalRandom.current().nextLong(total); pick >= sizes[index]; index++) {
                        pick -= sizes[index];
                    }
                    return visible(offers.get(index)).findFirst();
                })
                .thenCompose(key -> key.map(CompletableFuture::completedFuture).orElseGet(() -> randomKey(call)));
    }

    CompletableFuture<Reply> flush(Call call) {
        return Gather.from(call, ring.topology().nodes(), call.request()).thenApply(replies -> replies.get(0));
    }
}
