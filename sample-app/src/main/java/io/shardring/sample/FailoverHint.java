package io.shardring.sample;

import io.shardring.RingStatus.NodeStatus;
import io.shardring.Shardring;
import io.shardring.sample.local.LocalServer;
import io.shardring.sample.local.LocalServers;
import java.util.List;

/** Says how to make one of the sample's own Sentinel groups fail over. */
final class FailoverHint {
    private static final String KEY = "user:1";
    private static final String TEXT = """

            Try a failover. Kill the primary of node %s, which holds %s, and read that profile again.
            The answer is 503 for a few seconds, until Sentinel has promoted the replica:
              kill -9 %s
              curl BASE/users/1
            """;

    private FailoverHint() {}

    /** Empty unless the key's node is a group whose primary and replica both still run. */
    static String of(Shardring ring, List<NodeStatus> nodes, LocalServers servers) {
        String owner = ring.locate(KEY).node();
        List<ProcessHandle> running = nodes.stream()
                .filter(node -> node.name().equals(owner))
                .flatMap(node -> node.members().stream())
                .flatMap(member -> servers.at(member.address()).stream())
                .map(LocalServer::process)
                .filter(ProcessHandle::isAlive)
                .toList();
        return running.size() < 2
                ? ""
                : TEXT.formatted(owner, KEY, running.get(0).pid());
    }
}
