package io.shardring.sample;

import static java.util.stream.Collectors.joining;

import io.shardring.sample.local.LocalServers;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.ShardringProxy;
import java.util.Optional;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.annotation.Profile;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;

/** Says on the console where the stand-alone proxy listens, and on which nodes. */
@Profile(ProxyProfile.NAME)
class ProxyWelcome {
    private static final String THROWAWAY = """

            No nodes were given, so it started these for a trial. THEIR DATA IS LOST WHEN IT STOPS.
            For your own servers, give --sharding.redis.nodes=HOST:PORT,HOST:PORT or --nutcracker.file=PATH.
            """;

    private final ShardringConnectionFactory factory;
    private final Optional<ShardringProxy> proxy;
    private final Environment environment;
    private final Optional<LocalServers> servers;

    ProxyWelcome(
            ShardringConnectionFactory factory,
            Optional<ShardringProxy> proxy,
            Environment environment,
            Optional<LocalServers> servers) {
        this.factory = factory;
        this.proxy = proxy;
        this.environment = environment;
        this.servers = servers;
    }

    @EventListener(ApplicationReadyEvent.class)
    void print() {
        String port = proxy.map(open -> "port " + open.getPort()).orElse("no port");
        String nodes = factory.getShardring().status().nodes().stream()
                .map(Welcome::describe)
                .collect(joining("\n"));
        System.out.println("\nThe Shardring proxy serves the Redis protocol on " + port + ", for these nodes:\n" + nodes
                + "\n" + (servers.isPresent() ? THROWAWAY : "") + dashboard() + "\nPress Ctrl-C to stop.\n");
    }

    private String dashboard() {
        String port = environment.getProperty("local.management.port");
        return port == null ? "" : "\nThe dashboard is running at http://127.0.0.1:" + port + "/actuator/shardring\n";
    }
}
