package io.shardring.spring.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shardring.Shardring;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Browser;
import io.shardring.spring.testing.Counters;
import io.shardring.spring.testing.Nutcracker;
import io.shardring.testing.Invariants;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.Site;
import io.shardring.verify.Verification;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisShardInfo;
import redis.clients.jedis.ShardedJedis;
import redis.clients.jedis.commands.JedisCommands;
import redis.clients.jedis.util.Sharded;

/** The real tool writes to three servers. In a text, {@code $a} stands for the address of server a. */
class TakeoverTest {
    private static final List<String> KEYS = IntStream.range(0, 400)
            .boxed()
            .flatMap(i -> List.of("user:" + i, "cart:{" + i + "}:items", "ключ:" + i, "{}odd{" + i + "}").stream())
            .toList();

    private static final String NUTCRACKER = """
            cache:
              listen: 127.0.0.1:%d
              redis: true
              hash: fnv1a_64
              hash_tag: "{}"
              distribution: ketama
              servers:
                - $a:1 a
                - $b:2 b
                - $c:1 c
            """;

    private static final String AS_TWEMPROXY = """
            sharding:
              redis:
                placement:
                  type: twemproxy
                  hash-tag: "{}"
                nodes:
                  - {name: a, url: "$a"}
                  - {name: b, url: "$b", weight: 2}
                  - {name: c, url: "$c"}
            """;

    private static final String AS_RING = """
            sharding:
              redis:
                revision: 2
                nodes:
                  - {name: a, url: "$a"}
                  - {name: b, url: "$b"}
                  - {name: c, url: "$c"}
                  - {name: d, url: "$d"}
            """;

    /** Jedis has had the servers without names, and in the order c, a, b. */
    private static final String WITHOUT_PLACEMENT = """
            sharding:
              redis:
                nodes:
                  - {name: a, url: "$a"}
                  - {name: b, url: "$b"}
                  - {name: c, url: "$c"}
            """;

    private final RedisServers servers = RedisServers.start(4);
    private final List<ConfigurableApplicationContext> apps = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        try (servers) {
            apps.forEach(ConfigurableApplicationContext::close);
        }
    }

    @Test
    void twemproxysKeysAreReadInPlaceAndMoveToTheRingWithARaisedRevision() throws Exception {
        writeThroughTwemproxy();
        ConfigurableApplicationContext old = start(WebApplicationType.NONE, AS_TWEMPROXY);
        assertEveryKeyIsRead(old);

        ConfigurableApplicationContext next = start(WebApplicationType.NONE, AS_RING);
        try (Counters traffic = new Counters(next, "count:")) {
            assertThat(ring(next).status().placement().type()).isEqualTo("twemproxy");
            old.close();
            readSomeAndAwaitTheRing(next);
        }

        assertNothingIsLost(next);
    }

    @Test
    void shardedJedissKeysAreReadWithTheSuggestedSettingsAndMoveToTheRingThroughTheEndpoint() throws IOException {
        List<JedisShardInfo> shards = List.of("c", "a", "b").stream()
                .map(name -> new JedisShardInfo("127.0.0.1", servers.get(name).port()))
                .toList();
        try (ShardedJedis jedis = new ShardedJedis(shards, Sharded.DEFAULT_KEY_TAG_PATTERN)) {
            write(jedis);
        }
        StringBuilder cure = new StringBuilder();
        assertThatThrownBy(() -> start(WebApplicationType.NONE, WITHOUT_PLACEMENT))
                .rootCause()
                .isInstanceOfSatisfying(InvalidSettingsException.class, refusal -> cure.append(refusal.cure()));
        assertThat(cure).contains("The placement jedis", "fits 100%");

        ConfigurableApplicationContext app =
                start(WebApplicationType.SERVLET, cure.substring(cure.indexOf("sharding:")));
        assertEveryKeyIsRead(app);

        try (Counters traffic = new Counters(app, "count:")) {
            HttpResponse<String> answer = new Browser(app).postJson("/actuator/shardring/reshard", filled("""
                    {"placement": {"type": "ring"}, "nodes": ["$a", "$b", "$c", {"name": "d", "url": "$d"}]}"""));
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
            readSomeAndAwaitTheRing(app);
        }

        assertNothingIsLost(app);
    }

    private void writeThroughTwemproxy() throws IOException {
        int port = RedisServer.freePort();
        Path settings = Files.writeString(directory.resolve("nutcracker.yml"), filled(NUTCRACKER.formatted(port)));
        try (Nutcracker proxy = new Nutcracker(settings);
                Jedis client = new Jedis("127.0.0.1", port)) {
            await().ignoreExceptions().until(() -> client.ping().equals("PONG"));
            write(client);
        }
    }

    private void write(JedisCommands tool) {
        KEYS.forEach(key -> tool.setex(key, 3600L, key));
        assertThat(List.of("a", "b", "c"))
                .allMatch(name -> servers.get(name).keys().size() > KEYS.size() / 10);
    }

    private static void assertEveryKeyIsRead(ConfigurableApplicationContext app) {
        assertThat(app.getBean(StringRedisTemplate.class).opsForValue().multiGet(KEYS))
                .isEqualTo(KEYS);
    }

    /** A read moves its keys, so most are left alone for the background move. */
    private static void readSomeAndAwaitTheRing(ConfigurableApplicationContext app) {
        List<String> some = KEYS.subList(0, 100);
        assertThat(app.getBean(StringRedisTemplate.class).opsForValue().multiGet(some))
                .isEqualTo(some);
        Site.awaitRevision(ring(app), 2);
    }

    private void assertNothingIsLost(ConfigurableApplicationContext app) {
        assertEveryKeyIsRead(app);
        assertThat(KEYS).allMatch(key -> app.getBean(StringRedisTemplate.class).getExpire(key) > 3000);
        assertThat(servers.get("d").keys()).hasSizeGreaterThan(KEYS.size() / 4);
        Invariants.assertEachKeyLivesOnlyOnItsOwner(ring(app), servers);
        Verification verified = ring(app).verify(progress -> {});
        assertThat(verified.placement()).startsWith("ring");
        assertThat(verified.state()).isEqualTo(Verification.State.OK);
        assertThat(verified.scanned()).isEqualTo(KEYS.size() + Counters.KEYS);
    }

    private ConfigurableApplicationContext start(WebApplicationType type, String yaml) throws IOException {
        Path file = Files.writeString(Files.createTempFile(directory, "application", ".yml"), filled(yaml));
        ConfigurableApplicationContext app = Apps.application(
                        type, type == WebApplicationType.NONE ? Apps.RedisOnly.class : Apps.Everything.class)
                .properties(
                        Apps.WITHOUT_LOGIN,
                        "spring.config.location=" + file.toUri(),
                        "sharding.redis.admin.enabled=true",
                        "management.endpoints.web.exposure.include=shardring")
                .run();
        apps.add(app);
        return app;
    }

    private String filled(String text) {
        return servers.names().stream()
                .reduce(
                        text,
                        (sofar, name) ->
                                sofar.replace("$" + name, servers.get(name).address()));
    }

    private static Shardring ring(ConfigurableApplicationContext app) {
        return app.getBean(ShardringConnectionFactory.class).getShardring();
    }
}
