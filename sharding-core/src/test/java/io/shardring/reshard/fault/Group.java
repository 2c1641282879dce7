package io.shardring.reshard.fault;

import static io.shardring.reshard.fault.Trial.patiently;

import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.shardring.testing.RedisServer;
import io.shardring.testing.Relay;
import io.shardring.testing.SentinelGroup;
import io.shardring.testing.Traffic;

/** A primary, a replica and a Sentinel, and the steps of a failover that loses the primary's last writes. */
final class Group implements AutoCloseable {
    /** A primary that is merely slow is never replaced, as that would lose writes outside any window. */
    private static final int CALM_MILLIS = 600_000;

    private static final int ALERT_MILLIS = 500;

    private final String name;
    private final SentinelGroup servers;
    private RedisServer primary;
    private RedisServer replica;
    private Relay replication;

    Group(String name) {
        this.name = name;
        servers = SentinelGroup.start(name, 1, 1);
        primary = servers.members().get(0);
        replica = servers.members().get(1);
        declareDownAfter(CALM_MILLIS);
    }

    String name() {
        return name;
    }

    String url() {
        return servers.url();
    }

    RedisServer primary() {
        return primary;
    }

    /** Waits until Sentinel could promote the replica, and leads the replication stream through a relay. */
    void prepare() {
        servers.awaitReady();
        replication = Relay.to(primary);
        replica.direct().replicaof("127.0.0.1", replication.port());
        patiently().until(() -> "up".equals(replica.info("master_link_status")));
    }

    /** The replica gets all that the primary has now, and soon after that nothing more. */
    void stallReplication() {
        long written = Long.parseLong(primary.info("master_repl_offset"));
        patiently().until(() -> Long.parseLong(replica.info("slave_repl_offset")) >= written);
        replication.hold(Traffic.REPLIES);
    }

    void killPrimary() {
        primary.kill();
        replication.close();
    }

    void awaitPromotion() {
        declareDownAfter(ALERT_MILLIS);
        RedisServer dead = primary;
        primary = patiently().until(servers::primary, named -> named != dead);
        replica = dead;
        declareDownAfter(CALM_MILLIS);
    }

    /** Starts the killed server as a replica. Sentinel would take many seconds to make it one. */
    void restartReplica() {
        replica.restart();
        replica.direct().replicaof("127.0.0.1", primary.port());
    }

    private void declareDownAfter(int millis) {
        servers.sentinels()
                .get(0)
                .direct()
                .dispatch(
                        CommandType.SENTINEL,
                        new StatusOutput<>(StringCodec.UTF8),
                        new CommandArgs<>(StringCodec.UTF8)
                                .add("SET")
                                .add(name)
                                .add("down-after-milliseconds")
                                .add(millis));
    }

    @Override
    public void close() {
        if (replication != null) {
            replication.close();
        }
        servers.close();
    }
}
