package io.shardring.spring.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.RingStatus;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Counters;
import io.shardring.testing.RedisServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

/** A change of layout as a deployment makes it: new settings with a raised revision. */
class RolloutTest {
    private final RedisServers servers = RedisServers.start(3);
    private final List<ConfigurableApplicationContext> apps = new ArrayList<>();

    @AfterEach
    void stop() {
        try (servers) {
            apps.forEach(ConfigurableApplicationContext::close);
        }
    }

    @Test
    void oneRedisGrowsToThreeOnceTheLastOldApplicationHasStopped() {
        servers.get("a").direct().set("before-the-starter", "kept");
        ConfigurableApplicationContext old = start(servers.properties("a"));
        ConfigurableApplicationContext first = start(servers.properties(), "sharding.redis.revision=2");
        ConfigurableApplicationContext second = start(servers.properties(), "sharding.redis.revision=2");

        try (Counters one = new Counters(first, "one:");
                Counters two = new Counters(second, "two:")) {
            await().untilAsserted(
                            () -> assertThat(status(first).reshard().message()).contains("The rollout is not over"));
            assertThat(servers.get("a").keys()).hasSize(2 * Counters.KEYS + 1);

            old.close();

            awaitRevision(first, 2);
            awaitRevision(second, 2);
        }

        assertThat(servers.all()).allMatch(server -> server.keys().size() > Counters.KEYS / 2);
        ConfigurableApplicationContext rolledBack = start(servers.properties("a"));
        assertThat(status(rolledBack).nodes()).hasSize(3);
        assertThat(rolledBack.getBean(StringRedisTemplate.class).opsForValue().get("before-the-starter"))
                .isEqualTo("kept");
    }

    @Test
    void theManualsLeastPrivilegeUserCanReshardAndIsDeniedNothing() throws IOException {
        String manual = Files.readString(Path.of("../docs/resharding.md"));
        String rules = manual.substring(manual.indexOf("SETUSER app ") + "SETUSER app ".length());
        List<String> options = Stream.concat(
                        Stream.of("--user", "app"),
                        Stream.of(rules.substring(0, rules.indexOf("```")).split("[\\s\\\\']+")))
                .toList();
        String[] user = {"sharding.redis.username=app", "sharding.redis.password=change-me"};
        try (RedisServers strict = RedisServers.start(3, options.toArray(String[]::new))) {
            strict.get("a").direct().configSet("notify-keyspace-events", "Ex");
            ConfigurableApplicationContext old = start(strict.properties("a", "b"), user);
            ConfigurableApplicationContext next =
                    start(strict.properties("b", "c"), user[0], user[1], "sharding.redis.revision=2");

            try (next;
                    Counters traffic = new Counters(next, "app:")) {
                next.getBean(StringRedisTemplate.class).opsForValue().set("app:brief", "1", Duration.ofHours(1));
                old.close();
                awaitRevision(next, 2);
            }

            assertThat(strict.get("a").keys()).isEmpty();
            assertThat(strict.all())
                    .allSatisfy(server -> assertThat(server.direct().aclLog()).isEmpty());
        }
    }

    private ConfigurableApplicationContext start(String[] nodes, String... properties) {
        ConfigurableApplicationContext app = Apps.application(WebApplicationType.NONE, Apps.RedisOnly.class)
                .properties(nodes)
                .properties(properties)
                .run();
        apps.add(app);
        return app;
    }

    private static void awaitRevision(ConfigurableApplicationContext app, int revision) {
        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(status(app))
                        .extracting(RingStatus::revision, RingStatus::phase, RingStatus::reshard)
                        .containsExactly(revision, "STABLE", null));
    }

    private static RingStatus status(ConfigurableApplicationContext app) {
        return app.getBean(ShardringConnectionFactory.class).getShardring().status();
    }
}
