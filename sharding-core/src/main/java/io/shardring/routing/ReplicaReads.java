package io.shardring.routing;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.node.Line;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Ring;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sends a read to one of its node's replicas, where the settings allow and nothing speaks against it. The fence does not
 * cover replicas. So a moving key is never read there, and no key is by an instance that may have missed a record.
 */
final class ReplicaReads {
    /** A cursor belongs to one server, and the others tell of or change a server's own state. */
    private static final Pattern PRIMARY_ONLY = Pattern.compile(".*SCAN|OBJECT.*|MEMORY.*|TOUCH|PFCOUNT|SORT_RO");

    private ReplicaReads() {}

    /** The reply, or nothing if the primary must be asked. Null if no replica is tried at all. */
    static @Nullable CompletableFuture<Optional<Reply>> read(
            Ring ring, Call call, Node node, Command command, Request request) {
        if (!node.hasReaders() || !allowed(ring, node, command)) {
            return null;
        }
        Line replica = node.nextReader();
        return replica == null
                ? null
                : replica.call(request).handle((reply, failure) -> {
                    if (failure != null || reply.isError()) {
                        return Optional.empty();
                    }
                    call.readFrom(node);
                    return Optional.of(reply);
                });
    }

    /** While a key is watched, a stale read could make a compare-and-set succeed wrongly. */
    private static boolean allowed(Ring ring, Node node, Command command) {
        return command.spec().readOnly()
                && (command.kind() == Kind.FORWARD || command.kind() == Kind.SPLIT)
                && !command.keys().isEmpty()
                && !node.leases().isWatching()
                && ring.keeper().isInTouch()
                && command.keys().stream().noneMatch(ring.topology()::moves)
                && !PRIMARY_ONLY.matcher(command.name()).matches();
    }
}
