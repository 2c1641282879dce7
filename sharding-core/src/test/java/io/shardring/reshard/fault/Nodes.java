package io.shardring.reshard.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import io.shardring.resp.Bytes;
import io.shardring.ring.ConnectionName;
import io.shardring.ring.OwnKeys;
import io.shardring.settings.NodeSettings;
import io.shardring.testing.RedisServer;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * The nodes of a test, as seen behind the instances' backs. A layout is written as the nodes' letters, each as often as
 * its weight: {@code abbc}.
 */
abstract class Nodes implements AutoCloseable {
    static final int VIRTUAL_NODES = 100;

    /** Preflight would otherwise object to a client that bypasses the ring. */
    static final String DIRECT_NAME = ConnectionName.AUXILIARY + "test";

    abstract List<String> names();

    /** The server that takes the node's writes now. */
    abstract RedisServer server(String name);

    /** What instances have in their settings. */
    abstract String url(String name);

    @Override
    public abstract void close();

    RedisCommands<String, String> direct(String name) {
        return server(name).direct();
    }

    List<NodeSettings> settings(String layout) {
        return layout(layout).members().stream()
                .map(member ->
                        NodeSettings.of(url(member.name())).named(member.name()).weighted(member.weight()))
                .toList();
    }

    private static Layout layout(String letters) {
        return new Layout(
                Scheme.ring(VIRTUAL_NODES),
                letters.chars()
                        .distinct()
                        .mapToObj(Character::toString)
                        .map(name -> new Layout.Member(name, letters.split(name, -1).length - 1))
                        .toList());
    }

    /** Gives the node that owns a key. */
    static UnaryOperator<String> owners(String letters) {
        Layout layout = layout(letters);
        Placement placement = layout.placement();
        return key -> {
            byte[] bytes = key.getBytes(UTF_8);
            return layout.names().get(placement.owner(Bytes.of(bytes)));
        };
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
        UnaryOperator<String> owner = owners(recorded().layout());
        return names().stream()
                .flatMap(name -> server(name).keys().stream()
                        .filter(key -> !owner.apply(key).equals(name))
                        .map(key -> key + " on " + name))
                .toList();
    }
}
