package io.shardring.routing;

import io.lettuce.core.internal.ExceptionFactory;
import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.error.NodeUnavailableException;
import io.shardring.node.Node;
import io.shardring.resp.Reply;
import io.shardring.settings.Address;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Redis's errors that are about the server and not about the command. They are passed on with the node's name. */
final class NodeFaults {
    private static final Map<String, String> FAULTS = Map.of(
            "LOADING", "it is still loading its data",
            "READONLY", "it is a replica",
            "MASTERDOWN", "it is a replica",
            "OOM", "its memory is full",
            "MISCONF", "it cannot save to disk",
            "NOREPLICAS", "it has too few replicas",
            "BUSY", "it is busy with a script",
            "NOAUTH", "it wants a login");

    /** These can also stop a script halfway. */
    private static final Pattern AT_ANY_WRITE = Pattern.compile("(?s)(OOM|READONLY|MISCONF|NOREPLICAS) .*");

    private NodeFaults() {}

    /** The failure to report in place of this reply, or null if it should reach the caller as it is. */
    static @Nullable NodeUnavailableException of(Node node, Command command, Reply reply) {
        String fault = reply.isError() ? FAULTS.get(reply.text().split(" ", 2)[0]) : null;
        if (fault == null) {
            return null;
        }
        if (reply.text().startsWith("READONLY") && node.config().address() instanceof Address.Group) {
            node.line().dropWhenIdle("its primary has become a replica");
        }

        return new NodeUnavailableException(
                node.name(),
                fault + " (" + reply.text() + ")",
                command.kind() == Kind.SCRIPT
                        && AT_ANY_WRITE.matcher(reply.text()).matches(),
                ExceptionFactory.createExecutionException(reply.text()));
    }
}
