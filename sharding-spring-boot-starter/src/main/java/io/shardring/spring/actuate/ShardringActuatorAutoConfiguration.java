package io.shardring.spring.actuate;

import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.autoconfigure.ShardringAutoConfiguration;
import java.util.Map;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.data.redis.autoconfigure.health.DataRedisHealthContributorAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.health.DataRedisReactiveHealthContributorAutoConfiguration;
import org.springframework.boot.data.redis.health.DataRedisHealthIndicator;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.CompositeHealthContributor;
import org.springframework.boot.health.contributor.HealthContributor;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdvice;

/** Adds the endpoint, health, readiness and the masking of passwords. Exposing the endpoint is left to the user. */
@AutoConfiguration(
        after = ShardringAutoConfiguration.class,
        before = {
            ApplicationAvailabilityAutoConfiguration.class,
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
    ShardringEndpoint shardringEndpoint(
            ShardringConnectionFactory factory,
            Environment environment,
            ObjectProvider<EndpointAccessResolver> access) {
        // Read by name, because an application that declares the factory itself has no properties bean.
        boolean admin = Binder.get(environment)
                .bind(ShardringEndpoint.ADMIN, Boolean.class)
                .orElse(false);
        boolean writable = access.stream()
                .allMatch(resolver -> resolver.accessFor(EndpointId.of(ShardringEndpoint.ID), Access.UNRESTRICTED)
                        == Access.UNRESTRICTED);
        return new ShardringEndpoint(factory, admin && writable);
    }

    /** Takes the place of Boot's bean, and so has its name and type. */
    @Bean
    @ConditionalOnBean(ShardringConnectionFactory.class)
    @ConditionalOnMissingBean(ApplicationAvailability.class)
    ApplicationAvailabilityBean applicationAvailability(ObjectProvider<ShardringConnectionFactory> factories) {
        return new RingAvailability(factories);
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

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(RequestBodyAdvice.class)
    @ConditionalOnAvailableEndpoint(ShardringEndpoint.class)
    @ConditionalOnSingleCandidate(ShardringConnectionFactory.class)
    static class Mvc {
        @Bean
        MvcWholeBody shardringWholeBody() {
            return new MvcWholeBody();
        }

        @Bean
        MvcFront shardringFront(ShardringEndpoint endpoint, ObjectProvider<PathMappedEndpoints> endpoints) {
            return new MvcFront(endpoint, new EndpointPath(endpoints));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnAvailableEndpoint(ShardringEndpoint.class)
    @ConditionalOnSingleCandidate(ShardringConnectionFactory.class)
    static class WebFlux {

        @Bean
        WebFluxFront shardringFront(
                ShardringEndpoint endpoint,
                ObjectProvider<PathMappedEndpoints> endpoints,
                ApplicationContext application) {
            return new WebFluxFront(endpoint, new EndpointPath(endpoints), application);
        }
    }
}
