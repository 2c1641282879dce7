package io.shardring.spring.autoconfigure;

import io.lettuce.core.RedisCredentialsProvider;
import io.shardring.placement.CustomPlacement;
import io.shardring.spring.NodeCredentials;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.ShardringLettuceCustomizer;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/**
 * Makes the ring the application's Redis. It runs before Boot's own set-up, whose factory then backs off and whose
 * templates, caches, repositories and sessions bind to this one.
 */
@AutoConfiguration(before = DataRedisAutoConfiguration.class)
@Import(ProxyConfiguration.class)
public final class ShardringAutoConfiguration {

    /** Runs with no nodes too, or a misspelt {@code nodes} would send every key to Boot's default server. */
    @Bean
    static PropertyNameCheck shardringPropertyNameCheck(Environment environment) {
        return new PropertyNameCheck(environment);
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnRingCondition.class)
    @EnableConfigurationProperties(ShardringProperties.class)
    static class RingConfiguration {

        @Bean
        static ConfigurationPropertiesBindHandlerAdvisor shardringBindHandlerAdvisor() {
            return ValueBindHandler::new;
        }

        @Bean
        static DefaultFactoryClaim shardringDefaultFactoryClaim() {
            return new DefaultFactoryClaim();
        }

        /** Declared with its own type: Boot adds reactive templates only if it can see that the factory is reactive. */
        @Bean(DefaultFactoryClaim.BEAN_NAME)
        ShardringConnectionFactory shardringConnectionFactory(
                ShardringProperties properties,
                Environment environment,
                ObjectProvider<DataRedisConnectionDetails> connectionDetails,
                ObjectProvider<SslBundles> sslBundles,
                ObjectProvider<ShardringLettuceCustomizer> customizers,
                ObjectProvider<NodeCredentials> nodeCredentials,
                ObjectProvider<RedisCredentialsProvider> providers,
                ObjectProvider<CustomPlacement> customPlacements,
                ListableBeanFactory beans) {
            LettuceBeans lettuce = new LettuceBeans(customizers, nodeCredentials, providers);
            BootRedisSettings boot = new BootRedisSettings(environment);
            ShardringConnectionFactory factory = new FactoryAssembler(
                            properties, boot, sslBundles, lettuce, customPlacements)
                    .assemble(ServiceConnection.among(connectionDetails));
            ExistingSetupReport.log(boot, beans);
            return factory;
        }
    }
}
