package io.shardring.spring.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.shardring.reshard.ReshardRequest;
import io.shardring.reshard.Resharding;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.testing.Apps;
import io.shardring.testing.RedisServers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.boot.cache.autoconfigure.metrics.CacheMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.core.StringRedisTemplate;

class MetersTest {
    private static final String RING = "ring=\"shardringConnectionFactory\"";

    private final RedisServers servers = RedisServers.start(3);

    @AfterEach
    void stopServers() {
        servers.close();
    }

    private ApplicationContextRunner runner(String... nodes) {
        return Apps.runner(servers.properties(nodes))
                .withConfiguration(AutoConfigurations.of(
                        ShardringObserveAutoConfiguration.class,
                        MetricsAutoConfiguration.class,
                        CompositeMeterRegistryAutoConfiguration.class,
                        SimpleMetricsExportAutoConfiguration.class,
                        PrometheusMetricsExportAutoConfiguration.class))
                .withPropertyValues("management.metrics.use-global-registry=false");
    }

    private static Map<String, Double> scrape(ApplicationContext app) {
        return app.getBean(PrometheusMeterRegistry.class)
                .scrape()
                .lines()
                .filter(line -> line.startsWith("shardring_"))
                .collect(Collectors.toMap(
                        line -> line.substring("shardring_".length(), line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    }

    private static void awaitSeries(ApplicationContext app, String series, double value) {
        await().pollInterval(Duration.ofMillis(20))
                .untilAsserted(() -> assertThat(scrape(app)).containsEntry(series, value));
    }

    private static String on(String node) {
        return "node=\"" + node + "\"," + RING + "}";
    }

    private ReshardRequest to(String... nodes) {
        return ReshardRequest.to(Stream.of(nodes)
                .map(name -> NodeSettings.of(servers.get(name).address()).named(name))
                .toList());
    }

    @Test
    void aScrapeShowsEachNodesTrafficAndAsksNoServer() {
        runner("a", "b").run(app -> {
            StringRedisTemplate redis = app.getBean(StringRedisTemplate.class);
            String key = Apps.keyOn(app, "a", "key");
            awaitSeries(app, "revision{" + RING + "}", 1);
            redis.opsForValue().set(key, "text");
            redis.opsForValue().get(key);
            assertThatThrownBy(() -> redis.opsForList().leftPop(key)).isInstanceOf(DataAccessException.class);
            servers.get("a").direct().configResetstat();

            Map<String, Double> series = scrape(app);

            assertThat(series)
                    .containsEntry("commands_total{" + on("a"), 3.0)
                    .containsEntry("commands_total{" + on("b"), 0.0)
                    .containsEntry("errors_total{kind=\"reply\"," + on("a"), 1.0)
                    .containsEntry("errors_total{kind=\"timeout\"," + on("a"), 0.0)
                    .containsEntry("latency_seconds_count{" + on("a"), 3.0)
                    .containsEntry("latency_buckets_total{le=\"+Inf\"," + on("a"), 3.0)
                    .containsEntry("batches_total{" + on("a"), 3.0)
                    .containsEntry("batch_commands_total{" + on("a"), 3.0)
                    .containsEntry("node_up{" + on("a"), 1.0)
                    .containsEntry("reshard_keys_left{" + RING + "}", 0.0)
                    .containsKeys(
                            "queue_depth{" + on("a"),
                            "latency_recent_seconds{node=\"a\",percentile=\"99\"," + RING + "}");
            assertThat(series.get("latency_seconds_sum{" + on("a"))).isStrictlyBetween(0.0, 15.0);
            assertThat(Stream.of("0.0001", "0.0025", "0.25", "1", "5", "+Inf")
                            .map(bound -> series.get("latency_buckets_total{le=\"" + bound + "\"," + on("a"))))
                    .doesNotContainNull()
                    .isSorted();
            assertThat(servers.get("a").info("cmdstat_dbsize")).isNull();

            servers.get("b").kill();
            awaitSeries(app, "node_up{" + on("b"), 0);
            assertThatThrownBy(() -> redis.hasKey(Apps.keyOn(app, "b", "key"))).isInstanceOf(DataAccessException.class);
            assertThat(scrape(app)).containsEntry("errors_total{kind=\"unavailable\"," + on("b"), 1.0);
        });
    }

    @Test
    void metersFollowAReshardThatReplacesANodeAndAFrozenNodeHoldsNoScrapeUp() {
        runner("a", "b")
                .withPropertyValues("sharding.redis.reshard.keys-per-second=1", "sharding.redis.timeout=1m")
                .run(app -> {
                    app.getBean(StringRedisTemplate.class)
                            .opsForValue()
                            .multiSet(IntStream.range(0, 2000)
                                    .boxed()
                                    .collect(Collectors.toMap(i -> "key" + i, i -> "value")));
                    Resharding resharding = app.getBean(ShardringConnectionFactory.class)
                            .getShardring()
                            .resharding();
                    await().until(() -> scrape(app).get("epoch{" + RING + "}") > 0);
                    double epoch = scrape(app).get("epoch{" + RING + "}");

                    resharding.reshard(to("a", "c"));
                    resharding.pause();

                    awaitSeries(app, "reshard_state{" + RING + ",state=\"paused\"}", 1);
                    awaitSeries(app, "node_up{" + on("c"), 1);
                    assertThat(scrape(app).get("reshard_keys_left{" + RING + "}"))
                            .isPositive();

                    servers.get("a").freeze();
                    await().during(Duration.ofMillis(1200))
                            .until(() -> scrape(app).get("reshard_keys_left{" + RING + "}") > 0);
                    servers.get("a").thaw();
                    resharding.throttle(0);
                    resharding.resume();

                    await().untilAsserted(
                                    () -> assertThat(scrape(app).keySet()).noneMatch(name -> name.contains("\"b\"")));
                    awaitSeries(app, "reshard_keys_left{" + RING + "}", 0);
                    awaitSeries(app, "revision{" + RING + "}", 2);
                    assertThat(scrape(app).get("epoch{" + RING + "}")).isGreaterThan(epoch);
                    assertThat(scrape(app)).containsEntry("commands_total{" + on("a"), 1.0);
                });
    }

    @Test
    void twoRingsKeepTheirOwnMetersThroughARestartAndTheRegistryMayNeedRedis() {
        ShardringConnectionFactory second = new ShardringConnectionFactory(ShardringSettings.builder()
                .node(NodeSettings.of(servers.get("c").address()).named("a")));
        runner("a")
                .withBean(
                        "second",
                        ShardringConnectionFactory.class,
                        () -> second,
                        bean -> bean.setAutowireCandidate(false))
                .withUserConfiguration(RedisUsers.class)
                .withConfiguration(
                        AutoConfigurations.of(CacheAutoConfiguration.class, CacheMetricsAutoConfiguration.class))
                .withPropertyValues("spring.cache.cache-names=users")
                .run(app -> {
                    String ofSecond = "commands_total{node=\"a\",ring=\"second\"}";
                    StringRedisTemplate redis = new StringRedisTemplate(second);
                    List.of("one", "two", "three").forEach(redis::hasKey);
                    awaitSeries(app, ofSecond, 3);
                    awaitSeries(app, "commands_total{" + on("a"), 1);

                    second.stop();
                    awaitSeries(app, "node_up{node=\"a\",ring=\"second\"}", 0);
                    second.start();
                    redis.hasKey("one");

                    awaitSeries(app, ofSecond, 1);
                    awaitSeries(app, "node_up{node=\"a\",ring=\"second\"}", 1);
                    assertThat(app.getBean(MeterRegistry.class)
                                    .find("cache.gets")
                                    .meters())
                            .isNotEmpty();
                });
    }

    @EnableCaching
    static class RedisUsers {
        @Bean
        MeterBinder readsRedis(StringRedisTemplate redis) {
            return registry -> redis.hasKey("flag");
        }
    }
}
