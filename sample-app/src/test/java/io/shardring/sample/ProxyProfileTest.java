package io.shardring.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import tools.jackson.databind.JsonNode;

class ProxyProfileTest {
    private static final String PASSWORD = "hunter2${no:placeholder}";
    private static final String RING = "sharding.redis.";

    @TempDir
    Path directory;

    @Test
    void itTakesThePlaceOfTwemproxyWithNoneOfTheDemo() throws IOException {
        int port = RedisServer.freePort();
        try (RedisServers servers = RedisServers.start(2, "--requirepass", PASSWORD);
                RunningSample sample = new RunningSample(
                        directory,
                        Map.of(
                                "NUTCRACKER_FILE",
                                file(
                                        "127.0.0.1:" + port,
                                        servers.get("a").address(),
                                        servers.get("b").address())),
                        "--spring.profiles.active=proxy");
                RedisClient client = RedisClient.create()) {
            assertThat(sample.output())
                    .contains("on port " + port, "auto_eject_hosts does not carry over")
                    .doesNotContain("hunter2", "listen does not", "REDIS_PASSWORD", "talks to the nodes", "IS LOST");
            assertThatThrownBy(() -> client.connect(RedisURI.create("127.0.0.1", port)))
                    .hasStackTraceContaining("NOAUTH");
            RedisCommands<String, String> redis = client.connect(RedisURI.Builder.redis("127.0.0.1", port)
                            .withPassword(PASSWORD.toCharArray())
                            .build())
                    .sync();

            Map<String, String> values = new HashMap<>();
            for (int i = 0; i < 50; i++) {
                values.put(i + ":key", "value");
            }
            redis.mset(values);

            assertThat(redis.keys("*")).containsExactlyInAnyOrderElementsOf(values.keySet());
            assertThat(servers.all())
                    .allSatisfy(server -> assertThat(server.keys()).isNotEmpty());
            JsonNode ring = sample.get("/actuator/shardring");
            assertThat(ring.at("/placement/type").asString()).isEqualTo("twemproxy");
            assertThat(sample.send("POST", "/load?count=1").statusCode()).isEqualTo(404);
            assertThat(sample.children()).isEmpty();
        }
    }

    @Test
    void settingsGivenDirectlyWinOverTheFile() throws IOException {
        Environment settings = settings("127.0.0.1:22121", RING + "proxy.port=7000", RING + "proxy.password=other");

        assertThat(settings.getProperty(RING + "proxy.port")).isEqualTo("7000");
        assertThat(settings.getProperty(RING + "proxy.password")).isEqualTo("other");
        assertThat(settings.getProperty(RING + "password")).isEqualTo(PASSWORD);
        assertThat(settings.getProperty(RING + "placement.hash")).isEqualTo("murmur");
    }

    @Test
    void aReshardsYamlReplacesTheFilesWholeLayout() throws IOException {
        Environment settings = settings("127.0.0.1:22121", RING + "nodes[0].url=127.0.0.1:7003");

        assertThat(settings.getProperty(RING + "nodes[1].url")).isNull();
        assertThat(settings.getProperty(RING + "placement.type")).isNull();
        assertThat(settings.getProperty(RING + "proxy.port")).isEqualTo("22121");
    }

    @Test
    void anotherPlacementTakesNoneOfTheFilesOptions() throws IOException {
        Environment settings = settings("127.0.0.1:22121", RING + "placement.type=ring");

        assertThat(settings.getProperty(RING + "placement.hash")).isNull();
        assertThat(settings.getProperty(RING + "nodes[1].name")).isEqualTo("b");
    }

    @Test
    void aPoolOnAUnixSocketNeedsAPort() throws IOException {
        assertThatThrownBy(() -> settings("/run/pool.sock 0666")).hasMessageContaining("--" + RING + "proxy.port=");
        assertThat(settings("/run/pool.sock 0666", RING + "proxy.port=0").getProperty(RING + "proxy.address"))
                .isNull();
    }

    @Test
    void theDemoRefusesTheFile() {
        assertThatThrownBy(() -> settings("127.0.0.1:22121", "spring.profiles.active=sentinel"))
                .hasMessageContaining("--spring.profiles.active=proxy");
    }

    /** Starts nothing. */
    private Environment settings(String listen, String... given) throws IOException {
        GenericApplicationContext context = new GenericApplicationContext();
        MutablePropertySources sources = context.getEnvironment().getPropertySources();
        String file = file(listen, "127.0.0.1:7001", "127.0.0.1:7002");
        sources.addFirst(new SimpleCommandLinePropertySource(
                "usual", new String[] {"--spring.profiles.active=proxy", "--nutcracker.file=" + file}));
        sources.addFirst(new SimpleCommandLinePropertySource(
                Stream.of(given).map("--"::concat).toArray(String[]::new)));
        new ProxyProfile().initialize(context);
        return context.getEnvironment();
    }

    private String file(String listen, String a, String b) throws IOException {
        String text = """
                pool:
                  listen: %s
                  redis: true
                  redis_auth: '%s'
                  hash: murmur
                  backlog: 1024
                  auto_eject_hosts: true
                  servers:
                   - %s:1 a
                   - %s:1 b
                """.formatted(listen, PASSWORD, a, b);
        return Files.writeString(directory.resolve("nutcracker.yml"), text).toString();
    }
}
