package io.shardring.sample.profiles;

import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.error.ReshardRefusedException;
import io.shardring.reshard.ReshardPlan;
import io.shardring.reshard.ReshardRequest;
import io.shardring.reshard.ReshardStatus;
import io.shardring.sample.local.LocalServer;
import io.shardring.sample.local.LocalServers;
import io.shardring.settings.NodeSettings;
import io.shardring.spring.ShardringConnectionFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Starts one more node and moves keys onto it, while {@link Traffic} checks that callers notice nothing. */
@Component
class Growth {
    private static final char LAST_NODE = 'h';
    private static final Duration REPORT_EVERY = Duration.ofMillis(500);

    private final Profiles profiles;
    private final BulkLoad load;
    private final ShardringConnectionFactory factory;
    private final Optional<LocalServers> servers;
    private char nextNode = 'd';

    Growth(Profiles profiles, BulkLoad load, ShardringConnectionFactory factory, Optional<LocalServers> servers) {
        this.profiles = profiles;
        this.load = load;
        this.factory = factory;
        this.servers = servers;
    }

    /** Loads {@code count} profiles first, so that it knows what each must hold. */
    synchronized void run(int count, Consumer<String> report) {
        if (servers.isEmpty() || nextNode > LAST_NODE) {
            throw new ReshardRefusedException("The sample grows only a ring of its own nodes, and to at most eight.");
        }
        load.run(count, report);
        LocalServer added = servers.get().startRedis(String.valueOf(nextNode++));
        report.accept("Started node " + added.name() + " at " + added.address());

        Traffic traffic = new Traffic(profiles, count);
        try (traffic) {
            move(added, line -> report.accept(line + "; " + traffic.counts()));
        }
        traffic.readAll();
        load.reportSpread(report);
        report.accept((traffic.isFlawless() ? "No read missed and no write was lost: " : "Something went wrong: ")
                + traffic.counts());
    }

    private void move(LocalServer added, Consumer<String> report) {
        Shardring ring = factory.getShardring();
        List<NodeSettings> nodes = new ArrayList<>();
        for (RingStatus.NodeStatus node : ring.status().nodes()) {
            nodes.add(NodeSettings.of(node.address()).named(node.name()).weighted(node.weight()));
        }
        nodes.add(NodeSettings.of(added.address()).named(added.name()));

        ReshardPlan plan = ring.resharding().reshard(ReshardRequest.to(nodes));
        report.accept(String.format(Locale.ROOT, "Moving %,d of %,d keys", plan.keysToMove(), plan.keys()));
        for (ReshardStatus status = ring.resharding().status();
                status != null;
                status = ring.resharding().status()) {
            report.accept(String.format(Locale.ROOT, "Moved %,d keys, %,d left", status.keysMoved(), status.keysLeft())
                    + (status.message() == null ? "" : " (" + status.message() + ")"));
            LockSupport.parkNanos(REPORT_EVERY.toNanos());
        }
    }
}
