package io.shardring.reshard;

import io.lettuce.core.RedisException;
import io.shardring.error.ReshardRefusedException;
import io.shardring.node.Node;
import io.shardring.node.Probe;
import io.shardring.placement.Layout;
import io.shardring.resp.ErrorReply;
import io.shardring.resp.Reply;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.RecordStore;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.ServerInfo;
import io.shardring.ring.Yaml;
import io.shardring.settings.CrossTag;
import io.shardring.settings.NodeConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks that a reshard can finish and lose nothing, and counts what it would move. */
final class Preflight {

    private static final long MAX_CLOCK_GAP_MILLIS = 1000;

    private final Ring ring;
    private final Target target;
    private final boolean authorised;
    private final Findings findings = new Findings();
    private final List<Probe> probes = new ArrayList<>();
    private final Map<String, Server> servers = new LinkedHashMap<>();
    private final Map<String, ServerInfo> infos = new HashMap<>();

    /** Unless it is authorised, credentials go only to addresses that the ring or its settings already have. */
    Preflight(Ring ring, Target target, boolean authorised) {
        this.ring = ring;
        this.target = target;
        this.authorised = authorised;
    }

    ReshardPlan run() {
        try {
            checkRing();
            checkTags();
            connect();
            servers.values().forEach(this::checkServer);
            checkClocks();
            List<ReshardPlan.OtherClient> others = new Connections(ring, target, findings).check(servers.values());
            Survey survey = new Survey(ring, target);
            survey.scan(
                    target.sources().stream()
                            .filter(node -> servers.containsKey(node.name()))
                            .toList(),
                    findings);
            Payloads.check(
                    servers.values(),
                    target.from().record().from(),
                    target.record().to(),
                    findings);
            survey.moves().stream()
                    .collect(Collectors.groupingBy(
                            ReshardPlan.Move::to, Collectors.summingLong(ReshardPlan.Move::bytes)))
                    .forEach(this::checkRoom);
            return new ReshardPlan(
                    target.record().revision(),
                    Findings.obstacles(findings.all(), target.overrides().force())
                            .isEmpty(),
                    survey.keys(),
                    survey.moves().stream().mapToLong(ReshardPlan.Move::keys).sum(),
                    survey.moves().stream().mapToLong(ReshardPlan.Move::bytes).sum(),
                    survey.moves(),
                    survey.bigKeys(),
                    findings.all(),
                    others,
                    Yaml.of(target.record()));
        } finally {
            probes.forEach(Probe::close);
        }
    }

    private void checkRing() {
        for (Node node : target.from().nodes()) {
            if (node.line().isClosed()) {
                throw new ReshardRefusedException(
                        node + " cannot be checked: " + node.line().downReason() + ".");
            }
        }
        if (target.from().record().epoch() == 0) {
            findings.block("This user cannot write the ring's record. " + Findings.GRANTS);
        }
        if (ring.settings().crossTag() == CrossTag.WARN) {
            findings.block(
                    "This instance runs with cross-tag: warn. Tag the keys that it reported, and remove the setting.");
        }
    }

    private void checkTags() {
        Layout layout = target.record().to();
        if (!layout.scheme().equals(target.from().record().to().scheme())
                && !target.from().placement().keepsTagsUnder(layout.placement())) {
            findings.warn("The new placement has another rule for tags, so keys that are together now can come apart."
                    + " From the start of the move, a script or transaction on such keys is refused.");
        }
    }

    private void connect() {
        Map<String, Server> current = new LinkedHashMap<>();
        target.from().nodes().forEach(node -> current.put(node.name(), open(node.config())));
        Map<String, Server> added = new LinkedHashMap<>();
        for (NodeConfig node : target.nodes()) {
            Server same = current.get(node.name());
            if (same == null || !same.config().address().equals(node.address())) {
                added.put(node.name(), open(node));
            }
        }
        for (Server server : current.values()) {
            if (!target.overrides().lost().contains(server.name())) {
                admit(
                        server,
                        "Bring it back, or if it is stopped for good, name it as lost; its keys are then given up.");
            } else if (unreachable(server) == null) {
                findings.block(server
                        + " is named as lost, but it answers. Stop it for good, or remove it without naming it.");
            }
        }
        for (Server server : added.values()) {
            if (current.containsKey(server.name())) {
                findings.block(server + " has another address in the ring. A new address is a setting, and needs no"
                        + " reshard. To move its keys to a new server, give that server a new name.");
            } else if (admit(server, "Start it, or correct its address.")) {
                try {
                    checkNew(server);
                } catch (ErrorReply e) {
                    findings.block(server + " cannot be checked (" + e.getMessage() + ").");
                }
            }
        }
    }

    private Server open(NodeConfig node) {
        NodeConfig dialled = authorised || ring.isKnownServer(node) ? node : node.anonymous();
        Probe probe = ring.probe(dialled);
        probes.add(probe);
        return new Server(node, probe, ring.loop());
    }

    private static @Nullable String unreachable(Server server) {
        try {
            server.ask("PING");
            return null;
        } catch (RedisException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private boolean admit(Server server, String cure) {
        String reason = unreachable(server);
        if (reason == null) {
            servers.put(server.name(), server);
        } else if (reason.contains("NOAUTH") && !authorised && !ring.isKnownServer(server.config())) {
            findings.warn(
                    server
                            + " needs a password, and a plan sends none to a new address. It is checked when the reshard starts.");
        } else {
            findings.block(server + " does not answer: " + reason + ". " + cure);
        }
        return reason == null;
    }

    private void checkNew(Server server) {
        Reply size = server.call(OwnKeys.SIZE);
        RecordStore.Holding holding = ring.loop().await(() -> ring.store().look(server.probe()));
        Optional<RingRecord> held = holding.record();
        Optional<String> name = holding.stored().map(RecordStore.Stored::node);
        RingRecord own = target.from().record();
        if (held.isPresent()
                && (!held.get().ring().equals(own.ring()) || held.get().epoch() > own.epoch())) {
            findings.block(
                    server + " belongs to another ring. If that ring is no longer in use, make the server forget it.");
        } else if (name.isPresent()
                && own.names().contains(name.get())
                && holding.stored().orElseThrow().record().names().contains(name.get())) {
            findings.block(server + " is the server of node \"" + name.get()
                    + "\", or a copy of it. A name is what placement hashes, so keep that name for it.");
        } else if (size.elements().get(0).isError()) {
            findings.block(server + " will not count its keys ("
                    + size.elements().get(0).text() + ").");
        } else if (OwnKeys.userKeys(size) > 0) {
            findings.block(
                    server + " is new, but holds " + OwnKeys.userKeys(size) + " keys. A new node must be empty.");
        }
    }

    private void checkServer(Server server) {
        ServerInfo info;
        try {
            info = ring.loop().await(() -> ServerInfo.of(server.probe()));
        } catch (ErrorReply e) {
            findings.block(server + " refuses INFO (" + e.getMessage()
                    + "), so its role and identity cannot be checked. " + Findings.GRANTS);
            return;
        }
        if (!info.isPrimary() || info.number("cluster_enabled") != 0) {
            findings.block(server + " is a replica, or part of a Redis Cluster. List a plain primary.");
        }
        infos.forEach((other, known) -> {
            if (!info.runId().isEmpty() && known.runId().equals(info.runId())) {
                findings.block("Nodes \"" + other + "\" and \"" + server.name()
                        + "\" are one server. Give each node its own.");
            }
        });
        infos.put(server.name(), info);
    }

    /** Expiry times move as absolute times. Each reading is taken as lying anywhere in its own round trip. */
    private void checkClocks() {
        long latest = Long.MIN_VALUE;
        long earliest = Long.MAX_VALUE;
        for (Server server : servers.values()) {
            long before = System.currentTimeMillis();
            Reply time = server.ask("TIME");
            if (!time.isError()) {
                long millis = Long.parseLong(time.elements().get(0).text()) * 1000
                        + Long.parseLong(time.elements().get(1).text()) / 1000;
                latest = Math.max(latest, millis - System.currentTimeMillis());
                earliest = Math.min(earliest, millis - before);
            }
        }
        if (latest != Long.MIN_VALUE && latest - earliest > MAX_CLOCK_GAP_MILLIS) {
            findings.block("The nodes' clocks differ by " + (latest - earliest)
                    + " ms, and moved keys would expire that much early or late. Set the clocks.");
        }
    }

    private void checkRoom(String node, long incoming) {
        ServerInfo info = infos.get(node);
        if (info != null
                && info.number("maxmemory") > 0
                && info.number("used_memory") + incoming > info.number("maxmemory")) {
            findings.forceable("Node \"" + node + "\" has room for "
                    + Math.max(0, info.number("maxmemory") - info.number("used_memory"))
                    + " bytes, and would get about " + incoming
                    + ". Raise its maxmemory, or use force if it may evict keys.");
        }
    }
}
