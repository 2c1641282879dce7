package io.shardring.sample;

import static java.util.stream.Collectors.joining;

import io.shardring.RingStatus.NodeStatus;
import io.shardring.Shardring;
import io.shardring.sample.local.LocalServers;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.List;
import java.util.Optional;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Says what to try, on the console and at the root URL. */
@RestController
class Welcome {
    private static final String TEXT = """

            The Shardring sample is running at BASE, on these Redis nodes:
            NODES

            Save a profile, read it, and ask which node holds it:
              curl -X PUT BASE/users/1 -H 'Content-Type: application/json' -d '{"name": "Ada", "city": "London"}'
              curl BASE/users/1
              curl 'BASE/actuator/shardring/locate?key=user:1'

            Ask twice for a cached summary; its time stays the same:
              curl BASE/users/1/summary

            Load 100,000 profiles and see how they spread:
              curl -X POST 'BASE/load?count=100000'

            Start a fourth node and move keys onto it, under load, with no read missed:
              curl -X POST BASE/grow -H 'Content-Type: application/json'
            Look at the ring:
              curl BASE/actuator/shardring
            FAILOVER
            Press Ctrl-C to stop.
            """;

    private final ShardringConnectionFactory factory;
    private final Environment environment;
    private final Optional<LocalServers> servers;

    Welcome(ShardringConnectionFactory factory, Environment environment, Optional<LocalServers> servers) {
        this.factory = factory;
        this.environment = environment;
        this.servers = servers;
    }

    @EventListener(ApplicationReadyEvent.class)
    void print() {
        System.out.println(text());
    }

    @GetMapping(path = "/", produces = MediaType.TEXT_PLAIN_VALUE)
    String text() {
        Shardring ring = factory.getShardring();
        List<NodeStatus> nodes = ring.status().nodes();
        return TEXT.replace(
                        "FAILOVER",
                        servers.map(own -> FailoverHint.of(ring, nodes, own)).orElse(""))
                .replace("BASE", "http://127.0.0.1:" + environment.getProperty("local.server.port"))
                .replace("NODES", nodes.stream().map(Welcome::describe).collect(joining("\n")));
    }

    static String describe(NodeStatus node) {
        return "  " + node.name() + "  " + node.address() + "  " + node.status()
                + node.members().stream()
                        .map(member -> "\n       " + member.role() + "  " + member.address() + "  " + member.status())
                        .collect(joining());
    }
}
