package io.shardring.sample.local;

/** A running primary, its replica and the Sentinel that watches them, in the roles that they started with. */
public record LocalGroup(String name, LocalServer primary, LocalServer replica, LocalServer sentinel) {

    /** Waits until the replica has synchronised and the Sentinel has found it. */
    public static LocalGroup start(LocalServers servers, String name) {
        // By default a primary waits five seconds for more replicas.
        LocalServer primary = servers.startRedis(name, "--repl-diskless-sync-delay", "0");
        LocalServer replica = servers.startReplica(name + "'s replica", primary);
        LocalServer sentinel =
                servers.startSentinel(name + "'s Sentinel", """
                sentinel monitor %1$s %2$s %3$s 1
                sentinel down-after-milliseconds %1$s 1000
                sentinel failover-timeout %1$s 5000
                """.formatted(name, LocalServer.HOST, primary.port()));
        return new LocalGroup(name, primary, replica, sentinel);
    }

    public String url() {
        return "redis-sentinel://" + sentinel.address() + "#" + name;
    }
}
