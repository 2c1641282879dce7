package io.shardring.spring.actuate;

import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.autoconfigure.ShardringAutoConfiguration;
import java.util.Map;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.data.redis.autoconfigure.health.DataRedisHealthContributorAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.health.DataRedisReactiveHealthContributorAutoConfiguration;
import org.springframework.boot.data.redis.health.DataRedisHealthIndicator;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.CompositeHealthContributor;
import org.springframework.boot.health.contributor.HealthContributor;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Adds the endpoint, the health check and the masking of passwords. Exposing the endpoint is left to the user. */
@AutoConfiguration(
        after = ShardringAutoConfiguration.class,
        before = {
            DataRedisHealthContributorAutoConfiguration.class,
            DataRedisReactiveHealthContributorAutoConfiguration.class
        })
@ConditionalOnClass({ConditionalOnAvailableEndpoint.class, ConditionalOnEnabledHealthIndicator.class})
public final class ShardringActuatorAutoConfiguration {

    /** Has no condition, because the passwords are in the environment even when sharding is switched off. */
    @Bean
    SanitizingFunction shardringSanitizingFunction() {
        return new PasswordSanitizer();
    }

    @Bean
    @ConditionalOnSingleCandidate(ShardringConnectionFactory.class)
    @ConditionalOnAvailableEndpoint
    ShardringEndpoint shardringEndpoint(ShardringConnectionFactory factory) {
        return new ShardringEndpoint(factory);
    }

    /** This name makes Boot's check back off for every factory, so a second, plain Redis is covered here too. */
    @Bean
    @ConditionalOnBean(ShardringConnectionFactory.class)
    @ConditionalOnEnabledHealthIndicator("redis")
    @ConditionalOnMissingBean(name = {"redisHealthIndicator", "redisHealthContributor"})
    HealthContributor redisHealthContributor(ListableBeanFactory beans) {
        Map<String, RedisConnectionFactory> factories = beans.getBeansOfType(RedisConnectionFactory.class);
        return factories.size() == 1
                ? indicator(factories.values().iterator().next())
                : CompositeHealthContributor.fromMap(factories, ShardringActuatorAutoConfiguration::indicator);
    }

    private static HealthContributor indicator(RedisConnectionFactory factory) {
        return factory instanceof ShardringConnectionFactory ring
                ? new RingHealthIndicator(ring)
                : new DataRedisHealthIndicator(factory);
    }
}
