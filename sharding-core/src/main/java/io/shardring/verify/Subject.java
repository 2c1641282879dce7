package io.shardring.verify;

import static java.util.Objects.requireNonNull;

import io.shardring.node.Futures;
import io.shardring.ring.RecordStore;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.settings.Address;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.Seat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The layout to check, and the servers to scan for it. The record has epoch 0 if it only repeats the settings. */
record Subject(RingRecord record, List<Server> servers) {
    private static final String UNTRUSTED = "it is not in the settings, and no node in them is at its recorded address,"
            + " so its own may be that of another environment and is not dialled";

    /** A server, under the name that the layout has for it. It is not scanned if it has a problem. */
    record Server(NodeConfig config, @Nullable String problem) {}

    /** What a listed node answered. */
    private record Contact(
            NodeConfig config,
            Optional<RecordStore.Stored> stored,
            Optional<RingRecord> record,
            @Nullable String problem) {}

    /** What a running ring routes by; or else what the listed nodes hold; or else what the settings say. It blocks. */
    static Subject of(Ring ring) {
        return ring.isJoined() ? running(ring, ring.topology().record()) : found(ring);
    }

    private static Subject running(Ring ring, RingRecord record) {
        // In the order of the settings, which is the likeliest order of whatever wrote the keys.
        List<String> listed =
                ring.settings().nodes().stream().map(NodeConfig::name).toList();
        return new Subject(
                record,
                record.namesNotLost().stream()
                        .sorted(Comparator.comparingInt(listed::indexOf))
                        .map(name -> ring.addresses()
                                .find(record, name)
                                .map(config -> new Server(config, null))
                                .orElseGet(() -> recorded(ring, record, name, false)))
                        .toList());
    }

    private static Server recorded(Ring ring, RingRecord record, String name, boolean trusted) {
        Address address = requireNonNull(record.addresses().get(name));
        return new Server(ring.addresses().at(Seat.of(name), address), trusted ? null : UNTRUSTED);
    }

    private static Subject found(Ring ring) {
        List<Contact> contacts = ring.loop().awaitAll(ring.settings().nodes(), node -> contact(ring, node));
        RingRecord record = contacts.stream()
                .flatMap(contact -> contact.record.stream())
                .max(Comparator.comparingLong(RingRecord::epoch))
                .orElseGet(() -> RingRecord.proposal(ring.settings()));
        List<Server> servers = new ArrayList<>();
        boolean trusted = false;
        for (Contact contact : contacts) {
            Server server = named(contact, record);
            String name = server.config.name();
            trusted |= contact.record.isPresent()
                    && contact.config.address().equals(record.addresses().get(name));
            // What a lost or ejected node holds has been given up.
            if (!record.lost().contains(name)
                    && (record.names().contains(name)
                            || record.intended().member(name).isEmpty())) {
                servers.add(
                        has(servers, name)
                                ? new Server(server.config, "another server answers under its name too")
                                : server);
            }
        }
        for (String name : record.namesNotLost()) {
            if (!has(servers, name)) {
                servers.add(recorded(ring, record, name, trusted));
            }
        }
        return new Subject(record, List.copyOf(servers));
    }

    private static boolean has(List<Server> servers, String name) {
        return servers.stream().anyMatch(server -> server.config.name().equals(name));
    }

    /** A server knows which node it is, whatever the settings call it. */
    private static Server named(Contact contact, RingRecord record) {
        NodeConfig config = contact.config;
        if (contact.record.filter(held -> !held.ring().equals(record.ring())).isPresent()) {
            return new Server(config, "it belongs to another ring than the other nodes");
        }
        String name = contact.stored
                .filter(held -> held.record().epoch() > 0)
                .map(RecordStore.Stored::node)
                .filter(record.names()::contains)
                .orElse(config.name());
        Seat seat = name.equals(config.name()) ? config.seat() : Seat.of(name);
        return new Server(
                new NodeConfig(
                        seat,
                        config.address(),
                        config.credentials(),
                        config.sentinelCredentials(),
                        config.provider(),
                        config.verifyPeer()),
                contact.problem);
    }

    private static CompletableFuture<Contact> contact(Ring ring, NodeConfig node) {
        return ring.withProbe(node, ring.store()::look)
                .thenApply(held -> new Contact(node, held.stored(), held.record(), null))
                .exceptionally(failure -> {
                    if (Futures.cause(failure) instanceof InvalidSettingsException wrong) {
                        throw wrong;
                    }
                    return new Contact(node, Optional.empty(), Optional.empty(), NodeScan.reason(failure));
                });
    }
}
