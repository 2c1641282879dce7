package io.shardring.testing;

import static org.awaitility.Awaitility.await;

import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real primary with replicas, watched by real Sentinels that promote within about a second. */
public final class SentinelGroup implements AutoCloseable {
    private final String name;
    private final List<RedisServer> members = new ArrayList<>();
    private final List<RedisServer> sentinels = new ArrayList<>();

    private SentinelGroup(String name) {
        this.name = name;
    }

    /** Starts a group, and waits until every Sentinel could promote a replica. */
    public static SentinelGroup start(String name, int replicas, int sentinels) {
        SentinelGroup group = new SentinelGroup(name);
        RedisServer primary = RedisServer.start("--repl-diskless-sync-delay", "0");
        group.members.add(primary);
        for (int i = 0; i < replicas; i++) {
            group.members.add(RedisServer.start(
                    "--repl-diskless-sync-delay", "0", "--replicaof", "127.0.0.1", "" + primary.port()));
        }
        await().until(() -> primary.direct().info("replication").split("state=online", -1).length == replicas + 1);
        for (int i = 0; i < sentinels; i++) {
            group.sentinels.add(RedisServer.sentinel(
                    "sentinel monitor %s 127.0.0.1 %d %d".formatted(name, primary.port(), sentinels / 2 + 1),
                    "sentinel down-after-milliseconds " + name + " 1000",
                    "sentinel failover-timeout " + name + " 3000"));
        }
        group.awaitReady();
        return group;
    }

    /** Waits until every Sentinel knows the other Sentinels, and sees every other member follow the primary. */
    public void awaitReady() {
        await().atMost(Duration.ofSeconds(60))
                .until(() -> sentinels.stream().allMatch(sentinel -> {
                    String replicas = ask(sentinel, "REPLICAS").toString();
                    return replicas.split("flags, slave,.*?master-link-status, ok", -1).length == members.size()
                            && ask(sentinel, "SENTINELS").size() == sentinels.size() - 1;
                }));
    }

    private List<Object> ask(RedisServer sentinel, String question) {
        return sentinel.direct()
                .dispatch(
                        CommandType.SENTINEL,
                        new NestedMultiOutput<>(StringCodec.UTF8),
                        new CommandArgs<>(StringCodec.UTF8).add(question).add(name));
    }

    /** Sets how long every Sentinel waits before it takes a silent member for dead. */
    public void declareDownAfter(Duration silence) {
        sentinels.forEach(sentinel -> tell(sentinel, "SET", name, "down-after-milliseconds", "" + silence.toMillis()));
    }

    /** Runs a subcommand of {@code SENTINEL} that answers OK. */
    public static void tell(RedisServer sentinel, String... words) {
        sentinel.direct()
                .dispatch(
                        CommandType.SENTINEL,
                        new StatusOutput<>(StringCodec.UTF8),
                        new CommandArgs<>(StringCodec.UTF8).addValues(words));
    }

    public String url() {
        return "redis-sentinel://"
                + sentinels.stream().map(RedisServer::address).collect(Collectors.joining(",")) + "#" + name;
    }

    /** The member that the first Sentinel names. */
    public RedisServer primary() {
        int port = Integer.parseInt(
                ask(sentinels.get(0), "GET-MASTER-ADDR-BY-NAME").get(1).toString());
        return members.stream()
                .filter(member -> member.port() == port)
                .findFirst()
                .orElseThrow();
    }

    /** The first was the primary at the start. */
    public List<RedisServer> members() {
        return List.copyOf(members);
    }

    public List<RedisServer> sentinels() {
        return List.copyOf(sentinels);
    }

    @Override
    public void close() {
        Stream.concat(sentinels.stream(), members.stream()).forEach(RedisServer::close);
    }
}
