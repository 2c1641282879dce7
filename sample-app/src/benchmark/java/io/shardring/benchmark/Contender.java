package io.shardring.benchmark;

import java.util.List;
import java.util.Locale;

/** A way to reach Redis. The first is ours, and the next three are the sharding peers. */
enum Contender {
    SHARDRING("Shardring"),
    CLUSTER("Redis Cluster"),
    TWEMPROXY("twemproxy"),
    JEDIS("ShardedJedis"),
    SINGLE("One Redis");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    static Contender named(String id) {
        return valueOf(id.toUpperCase(Locale.ROOT));
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    String title() {
        return title;
    }

    boolean isShardingPeer() {
        return this != SHARDRING && this != SINGLE;
    }

    /** Returns the addresses that its client needs, with commas between them. */
    String startServers(Topologies topologies) {
        List<String> addresses = switch (this) {
            case SHARDRING, JEDIS ->
                topologies.plainNodes().stream().map(topologies::delayed).toList();
            case CLUSTER -> topologies.cluster();
            case TWEMPROXY -> List.of(topologies.delayed(topologies.twemproxy()));
            case SINGLE -> List.of(topologies.delayed(topologies.single()));
        };
        return String.join(",", addresses);
    }

    Store connect(String joinedAddresses) {
        List<String> addresses = List.of(joinedAddresses.split(","));
        return switch (this) {
            case SHARDRING -> SpringClients.starter(addresses);
            case CLUSTER -> SpringClients.cluster(addresses);
            case TWEMPROXY -> SpringClients.twemproxy(addresses.get(0));
            case JEDIS -> new JedisStore(addresses);
            case SINGLE -> SpringClients.single(addresses.get(0));
        };
    }
}
