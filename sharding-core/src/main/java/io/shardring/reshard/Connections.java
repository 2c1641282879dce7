package io.shardring.reshard;

import io.shardring.command.CommandTable;
import io.shardring.node.Probe;
import io.shardring.resp.ErrorReply;
import io.shardring.resp.Request;
import io.shardring.ring.Client;
import io.shardring.ring.ConnectionName;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Preflight's look at who is connected: whether the fence will see every instance, and who bypasses the starter. */
record Connections(Ring ring, Target target, Findings findings) {
    private static final String OFFLINE =
            " To reshard offline, stop every other instance, and set offline in the request, or reshard.offline in the settings.";
    private static final long RECENT_SECONDS = 300;
    private static final int MAX_LISTED = 100;

    List<ReshardPlan.OtherClient> check(Collection<Server> servers) {
        boolean offline = target.overrides().offline();
        if (!offline && target.from().record().has(RingRecord.Flag.OFFLINE_ONLY)) {
            findings.block("An instance could not name its connections, so a live reshard could miss it." + OFFLINE);
        }
        List<ReshardPlan.OtherClient> others = new ArrayList<>();
        for (Server server : servers) {
            try {
                List<Client> clients = list(server);
                checkInstances(server, clients);
                others.addAll(otherClients(server, clients));
            } catch (ErrorReply e) {
                if (!offline) {
                    findings.block(
                            server + " refuses CLIENT LIST (" + e.getMessage() + "), and without it no instance can be"
                                    + " fenced off. A live reshard needs +client|list and +client|setname." + OFFLINE);
                }
            }
        }
        return others.stream().limit(MAX_LISTED).toList();
    }

    /** A vendor's proxy can show each connection only some of the others, so a few more are opened and looked for. */
    private List<Client> list(Server server) {
        List<Probe> extra = ring.isKnownServer(server.config())
                ? List.of(ring.probe(server.config()), ring.probe(server.config()))
                : List.of();
        try {
            ring.loop().awaitAll(extra, probe -> probe.ask("PING"));
            List<Client> clients = ring.loop().await(() -> Client.list(server.probe()));
            long seen = clients.stream()
                    .filter(client -> client.get("name").equals(ring.names().auxiliary()))
                    .count();
            if (seen <= extra.size() && !target.overrides().offline()) {
                findings.block(server
                        + " does not show all connections by name, as happens behind a proxy, so a live reshard could miss an instance."
                        + OFFLINE);
            }
            if (server.ask("CLIENT", "KILL", "ID", Long.MAX_VALUE).isError()
                    && !target.overrides().offline()) {
                findings.warn(
                        server + " refuses CLIENT KILL, so an instance that is paused would make the reshard give up.");
            }
            return clients;
        } finally {
            extra.forEach(Probe::close);
        }
    }

    private void checkInstances(Server server, List<Client> clients) {
        List<ConnectionName> names = clients.stream()
                .flatMap(client -> client.ringName(ring.settings().database()).stream())
                .toList();
        if (names.stream().anyMatch(name -> name.state().equals(ConnectionName.WARN))) {
            findings.block(
                    "An instance runs with cross-tag: warn. Tag the keys that it reported, and remove the setting.");
        }
        if (target.overrides().offline()
                && names.stream()
                        .anyMatch(name ->
                                !name.instance().equals(ring.names().current().instance()))) {
            findings.block("Another instance is still connected to " + server
                    + ". An offline reshard needs all others stopped.");
        }
    }

    /** The flags S, M and O mark replicas, primaries and monitors, which use no keys. */
    private List<ReshardPlan.OtherClient> otherClients(Server server, List<Client> clients) {
        List<ReshardPlan.OtherClient> others = clients.stream()
                .filter(client ->
                        client.get("db").equals(Integer.toString(ring.settings().database()))
                                && !client.get("flags").matches(".*[SMO].*"))
                .filter(client -> client.ringName(ring.settings().database()).isEmpty()
                        && !client.get("name").startsWith(ConnectionName.AUXILIARY))
                .map(client -> new ReshardPlan.OtherClient(
                        server.name(),
                        client.get("addr"),
                        client.get("name"),
                        client.get("cmd"),
                        Long.parseLong("0" + client.get("idle"))))
                .toList();
        List<String> active = others.stream()
                .filter(client -> client.idleSeconds() < RECENT_SECONDS && usesKeys(client.lastCommand()))
                .map(client -> client.address() + " (" + client.lastCommand() + ")")
                .limit(10)
                .toList();
        if (!active.isEmpty()) {
            findings.forceable(server + " has clients that use its keys without the starter: "
                    + String.join(", ", active) + ". They would not follow the move. Stop them, or use force.");
        }
        return others;
    }

    /** By convention, a module's command has a dot in its name. */
    private static boolean usesKeys(String command) {
        return switch (CommandTable.classify(Request.of(List.of(command.split("\\|", -1))))
                .kind()) {
            case FORWARD, SPLIT, STAGE, RENAME, ATOMIC, SCRIPT, BLOCKING, TRANSACTION -> true;
            case UNKNOWN -> command.contains(".");
            default -> false;
        };
    }
}
