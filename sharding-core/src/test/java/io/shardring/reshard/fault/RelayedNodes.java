package io.shardring.reshard.fault;

import io.shardring.testing.Fault;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.Relay;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Single servers that instances reach only through relays. */
final class RelayedNodes extends Nodes {
    private final RedisServers servers;
    private final Map<String, Relay> relays = new LinkedHashMap<>();

    RelayedNodes(int count) {
        servers = RedisServers.start(count, "--repl-diskless-sync-delay", "0");
        for (String name : names()) {
            relays.put(name, Relay.to(server(name)));
            direct(name).clientSetname(DIRECT_NAME);
        }
    }

    @Override
    List<String> names() {
        return servers.names();
    }

    @Override
    RedisServer server(String name) {
        return servers.get(name);
    }

    @Override
    String url(String name) {
        return relay(name).address();
    }

    Relay relay(String name) {
        return relays.get(name);
    }

    List<Relay> relays() {
        return List.copyOf(relays.values());
    }

    /** Starts a fault on every relay. */
    List<Fault> everywhere(Function<Relay, Fault> fault) {
        return relays.values().stream().map(fault).toList();
    }

    List<String> holders(String key) {
        return servers.holders(key);
    }

    @Override
    public void close() {
        relays.values().forEach(Relay::close);
        servers.close();
    }
}
