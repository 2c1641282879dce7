package io.shardring.reshard.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.ring.ConnectionName;
import io.shardring.ring.OwnKeys;
import io.shardring.settings.NodeSettings;
import io.shardring.testing.Fault;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.Relay;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Servers that instances reach only through relays. It alone knows what a node is made of. A layout is written as the
 * nodes' letters, each as often as its weight: {@code abbc}.
 */
final class Nodes implements AutoCloseable {
    static final int VIRTUAL_NODES = 100;

    private final RedisServers servers;
    private final Map<String, Relay> relays = new LinkedHashMap<>();

    Nodes(int count) {
        servers = RedisServers.start(count, "--repl-diskless-sync-delay", "0");
        for (String name : names()) {
            relays.put(name, Relay.to(server(name)));
            // Preflight would otherwise object to a client that bypasses the ring.
            direct(name).clientSetname(ConnectionName.AUXILIARY + "test");
        }
    }

    List<String> names() {
        return servers.names();
    }

    RedisServer server(String name) {
        return servers.get(name);
    }

    RedisCommands<String, String> direct(String name) {
        return server(name).direct();
    }

    Relay relay(String name) {
        return relays.get(name);
    }

    /** Starts a fault on every relay. */
    List<Fault> everywhere(Function<Relay, Fault> fault) {
        return relays.values().stream().map(fault).toList();
    }

    List<String> holders(String key) {
        return servers.holders(key);
    }

    List<NodeSettings> settings(String layout) {
        return layout(layout).members().stream()
                .map(member -> NodeSettings.of(relay(member.name()).address())
                        .named(member.name())
                        .weighted(member.weight()))
                .toList();
    }

    private static Layout layout(String letters) {
        return new Layout(
                VIRTUAL_NODES,
                letters.chars()
                        .distinct()
                        .mapToObj(Character::toString)
                        .map(name -> new Layout.Member(name, letters.split(name, -1).length - 1))
                        .toList());
    }

    /** The record with the highest epoch. */
    Recorded recorded() {
        return names().stream()
                .map(name -> direct(name).hget(OwnKeys.RECORD.text(), "record"))
                .filter(Objects::nonNull)
                .map(Recorded::parse)
                .max(Comparator.comparingLong(Recorded::epoch))
                .orElseThrow();
    }

    /** Names each key that is on a server which does not own it. For a stable ring. */
    List<String> strays() {
        Layout layout = layout(recorded().layout());
        Placement placement = layout.placement();
        Function<byte[], String> owner = key -> layout.names().get(placement.owner(key, 0, key.length));
        return names().stream()
                .flatMap(name -> server(name).keys().stream()
                        .filter(key -> !owner.apply(key.getBytes(UTF_8)).equals(name))
                        .map(key -> key + " on " + name))
                .toList();
    }

    @Override
    public void close() {
        relays.values().forEach(Relay::close);
        servers.close();
    }
}
