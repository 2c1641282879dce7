package io.shardring.ring;

import io.lettuce.core.SslVerifyMode;
import io.shardring.settings.Address;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.Seat;
import io.shardring.settings.ShardringSettings;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Decides where each node is dialled. A configured address wins over a recorded one. A snapshot that is restored
 * elsewhere carries the original servers' addresses, so recorded ones count only once some node is at its own.
 */
public final class AddressBook {
    private final ShardringSettings settings;
    private final Map<String, NodeConfig> configured = new ConcurrentHashMap<>();
    private final Set<String> departed = ConcurrentHashMap.newKeySet();
    private volatile boolean trusted;

    AddressBook(ShardringSettings settings) {
        this.settings = settings;
        settings.nodes().forEach(node -> configured.put(node.name(), node));
    }

    boolean isTrusted() {
        return trusted;
    }

    /** Notes that a server was found at the address that is recorded for it. */
    void trust() {
        trusted = true;
    }

    /** Dials a configured server under another name. */
    void standIn(String name, NodeConfig server) {
        configured.put(name, at(Seat.of(name), server.address()));
    }

    /** Notes that a node has left the ring. If its name comes back, it may be on another server. */
    void departed(String name) {
        departed.add(name);
    }

    /** Where to dial a member of the record, or nothing if that is not known. */
    public Optional<NodeConfig> find(RingRecord record, String name) {
        NodeConfig own = configured.get(name);
        Address recorded = record.addresses().get(name);
        if (trusted && recorded != null && (own == null || departed.contains(name))) {
            return Optional.of(at(Seat.of(name), recorded));
        }
        return Optional.ofNullable(own);
    }

    /** A node with the credentials of its name or its address in the settings; else with those that all nodes share. */
    public NodeConfig at(Seat seat, Address address) {
        String name = seat.name();
        Optional<NodeConfig> model = Optional.ofNullable(configured.get(name))
                .or(() -> settings.nodes().stream()
                        .filter(node -> node.address().equals(address))
                        .findFirst());
        return new NodeConfig(
                seat,
                address,
                model.map(NodeConfig::credentials)
                        .orElseGet(() -> shared(NodeConfig::credentials, settings.credentials())),
                model.map(NodeConfig::sentinelCredentials)
                        .orElseGet(() -> shared(NodeConfig::sentinelCredentials, settings.sentinelCredentials())),
                settings.lettuce().credentials().apply(name),
                model.map(NodeConfig::verifyPeer).orElseGet(() -> shared(NodeConfig::verifyPeer, SslVerifyMode.FULL)));
    }

    private <T> T shared(Function<NodeConfig, T> setting, T otherwise) {
        Set<T> values = settings.nodes().stream().map(setting).collect(Collectors.toSet());
        return values.size() == 1 ? values.iterator().next() : otherwise;
    }
}
