package io.shardring.sample;

import io.shardring.RingStatus.NodeStatus;
import io.shardring.sample.local.LocalServer;
import io.shardring.sample.local.LocalServers;
import java.util.List;

/** Says how to make one of the sample's own Sentinel groups fail over. */
final class FailoverHint {
    static final String KEY = "user:1";
    private static final String TEXT = """

            Try a failover. Kill the primary of node %s, which holds %s, and read that profile again.
            The answer is 503 for a few seconds, until Sentinel has promoted the replica:
              kill -9 %s
              curl BASE/users/1
            """;

    private FailoverHint() {}

    /** Empty unless the node is a group whose primary and replica both still run. */
    static String of(NodeStatus owner, LocalServers servers) {
        List<ProcessHandle> running = owner.members().stream()
                .flatMap(member -> servers.at(member.address()).stream())
                .map(LocalServer::process)
                .filter(ProcessHandle::isAlive)
                .toList();
        return running.size() < 2
                ? ""
                : TEXT.formatted(owner.name(), KEY, running.get(0).pid());
    }
}
