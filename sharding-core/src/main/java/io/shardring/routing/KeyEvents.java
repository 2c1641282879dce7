package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.EventFlags;
import io.shardring.ring.Ring;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * {@code CONFIG} for key events, which Spring Session and repositories send at start. One node being down must not stop
 * that start, so it uses those that answer, and gives the others the same setting when they connect.
 */
final class KeyEvents implements Ring.Listener {
    private static final System.Logger LOG = System.getLogger(KeyEvents.class.getName());
    private static final String SETTING = EventFlags.SETTING;

    private final Ring ring;

    /** The events that callers have been told are on. */
    private String promised = "";

    KeyEvents(Ring ring) {
        this.ring = ring;
        ring.listen(this);
    }

    static boolean concerns(Request request) {
        return request.word(2).equalsIgnoreCase(SETTING)
                && request.size() == (request.word(1).equals("GET") ? 3 : 4);
    }

    CompletableFuture<Reply> run(Call call) {
        Request request = call.request();
        List<CompletableFuture<Reply>> parts = ring.topology().nodes().stream()
                .map(node -> call.send(node, request))
                .toList();
        return Futures.settled(parts).thenCompose(ignored -> {
            List<Reply> replies = parts.stream()
                    .filter(part -> !part.isCompletedExceptionally())
                    .map(part -> part.join().orThrow())
                    .toList();
            if (replies.isEmpty()) {
                return parts.get(0);
            }
            if (request.size() == 4) {
                promised = request.argument(3).text();
                return completedFuture(Reply.OK);
            }
            promised = replies.stream()
                    .map(EventFlags::of)
                    .reduce(KeyEvents::common)
                    .orElseThrow();
            return completedFuture(call.protocol().map(List.of(Reply.bulk(SETTING), Reply.bulk(promised))));
        });
    }

    /** The events that are on in both, so that a caller who misses one on any node turns it on for all. */
    private static String common(String one, String other) {
        if (one.equals(other)) {
            return one;
        }
        String others = spelledOut(other);
        return spelledOut(one)
                .chars()
                .distinct()
                .filter(flag -> others.indexOf(flag) >= 0)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    /** The flag {@code A} stands for these classes of events. */
    private static String spelledOut(String flags) {
        return flags.replace("A", "g$lshzxet");
    }

    /** A node that was away, or has restarted, gets the promised events on top of its own. */
    @Override
    public void connected(Node node) {
        if (promised.isEmpty()) {
            return;
        }
        EventFlags.add(node.line(), promised).thenAccept(Reply::orThrow).exceptionally(failure -> {
            LOG.log(
                    System.Logger.Level.WARNING,
                    node + " did not get the key events that the others have: "
                            + Futures.cause(failure).getMessage());
            return null;
        });
    }
}
