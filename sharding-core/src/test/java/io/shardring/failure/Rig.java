package io.shardring.failure;

import io.shardring.Shardring;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.Relay;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Owns what one test starts, and closes it in reverse order. For an {@code @AutoClose} field. */
final class Rig implements AutoCloseable {
    private final Deque<AutoCloseable> owned = new ArrayDeque<>();
    private final Map<RedisServer, Relay> relays = new HashMap<>();

    <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    RedisServers servers(int count, String... options) {
        return own(RedisServers.start(count, options));
    }

    /** The one relay in front of this server. */
    Relay relay(RedisServer server) {
        return relays.computeIfAbsent(server, ignored -> own(Relay.to(server)));
    }

    /** Settings that reach each server through its relay. */
    ShardringSettings.Builder relayed(RedisServers servers) {
        ShardringSettings.Builder settings = ShardringSettings.builder();
        for (String name : servers.names()) {
            settings.node(NodeSettings.of(relay(servers.get(name)).address()).named(name));
        }
        return settings;
    }

    /** Starts a ring, whatever state its nodes are in. */
    Shardring start(ShardringSettings.Builder settings) {
        return own(Shardring.create(settings.build()));
    }

    /** Starts a ring, and waits until all its nodes answer. */
    Shardring serving(ShardringSettings.Builder settings) {
        Shardring ring = start(settings);
        Rings.awaitServing(ring);
        return ring;
    }

    @Override
    public void close() throws Exception {
        while (!owned.isEmpty()) {
            owned.pop().close();
        }
    }
}
