package io.shardring.node;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisException;
import io.shardring.settings.Address;
import io.shardring.settings.NodeConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A group's connections to its healthy replicas, which take reads in turn. */
final class Readers {
    private final NodeConfig config;
    private final Dialer dialer;
    private final Node.Connector connector;
    private final Map<Address.Server, Line> lines = new HashMap<>();
    private List<Line> usable = List.of();
    private volatile boolean any;
    private int next;

    Readers(NodeConfig config, Dialer dialer, Node.Connector connector) {
        this.config = config;
        this.dialer = dialer;
        this.connector = connector;
    }

    /** Whether some replica is connected. For any thread. */
    boolean any() {
        return any;
    }

    /** The next replica, or null if none is connected. */
    @Nullable
    Line next() {
        next = (next + 1) % Math.max(1, usable.size());
        return usable.isEmpty() ? null : usable.get(next);
    }

    void tick() {
        Set<Address.Server> healthy = dialer.view(config).stream()
                .flatMap(view -> view.replicas().stream()
                        .filter(replica ->
                                replica.healthy() && !replica.address().equals(view.primary())))
                .map(Sentinels.Replica::address)
                .collect(Collectors.toSet());
        for (Address.Server replica : List.copyOf(lines.keySet())) {
            if (!healthy.contains(replica)) {
                requireNonNull(lines.remove(replica)).close("the replica is no longer healthy");
            }
        }
        // Silence is noticed early, so that the read still has time to go to the primary.
        healthy.forEach(replica -> lines.computeIfAbsent(
                        replica,
                        ignored -> new Line(
                                config.name(),
                                dialer.loop(),
                                dialer.timeout().dividedBy(3),
                                Line.BACK_OFF,
                                () -> dial(replica),
                                wasDown -> {}))
                .tick());
        usable = lines.values().stream().filter(Line::isConnected).toList();
        any = !usable.isEmpty();
    }

    /** Sentinel's word can be seconds old, and a replica that has just restarted would answer that keys are missing. */
    private CompletableFuture<Link> dial(Address.Server replica) {
        return dialer.dial(config, replica, connector.auxiliaryName())
                .thenCompose(link ->
                        link.within(dialer.timeout(), link.ask("ROLE").thenApply(role -> {
                            if (!role.isForbidden()
                                    && !(role.elements().get(0).text().equals("slave")
                                            && role.elements().get(3).text().equals("connected"))) {
                                throw new RedisException("it does not follow the primary");
                            }
                            return link;
                        })));
    }

    void close(String reason) {
        lines.values().forEach(line -> line.close(reason));
    }
}
