package io.shardring.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.SecondRedis;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.redis.autoconfigure.health.DataRedisHealthContributorAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.health.DataRedisReactiveHealthContributorAutoConfiguration;
import org.springframework.boot.data.redis.health.DataRedisReactiveHealthIndicator;
import org.springframework.boot.health.contributor.CompositeHealthContributor;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ShardringActuatorAutoConfigurationTest {
    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(1);

    private final ApplicationContextRunner runner = Apps.runner(SERVERS.properties())
            .withConfiguration(AutoConfigurations.of(
                    ShardringActuatorAutoConfiguration.class,
                    DataRedisHealthContributorAutoConfiguration.class,
                    DataRedisReactiveHealthContributorAutoConfiguration.class));

    @Test
    void theEndpointIsAbsentUntilItIsExposed() {
        runner.run(app -> assertThat(app).doesNotHaveBean(ShardringEndpoint.class));
    }

    @Test
    void bootsSwitchTurnsTheHealthCheckOff() {
        runner.withPropertyValues("management.health.redis.enabled=false")
                .run(app -> assertThat(app).doesNotHaveBean("redisHealthContributor"));
    }

    @Test
    void withShardingOffBootKeepsItsOwnHealthCheck() {
        runner.withPropertyValues(
                        "sharding.redis.enabled=false",
                        "spring.data.redis.url=redis://" + Apps.deadAddress(),
                        "management.endpoints.web.exposure.include=*")
                .run(app -> assertThat(app)
                        .hasSingleBean(DataRedisReactiveHealthIndicator.class)
                        .doesNotHaveBean(ShardringEndpoint.class));
    }

    @Test
    void aSecondPlainRedisKeepsAHealthCheckOfItsOwn() {
        try (RedisServer plain = RedisServer.start()) {
            runner.withUserConfiguration(SecondRedis.class)
                    .withPropertyValues("plain.port=" + plain.port())
                    .run(app -> {
                        CompositeHealthContributor redis = app.getBean(CompositeHealthContributor.class);
                        HealthIndicator ring = (HealthIndicator) redis.getContributor("shardringConnectionFactory");
                        HealthIndicator second = (HealthIndicator) redis.getContributor("plainFactory");

                        assertThat(ring.health().getDetails()).containsKey("nodes");
                        assertThat(second.health().getStatus()).isEqualTo(Status.UP);
                        assertThat(second.health().getDetails()).containsKey("version");
                    });
        }
    }
}
