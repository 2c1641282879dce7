package io.shardring.spring.autoconfigure;

import io.lettuce.core.RedisCredentialsProvider;
import io.shardring.placement.CustomPlacement;
import io.shardring.settings.ShardringSettings;
import io.shardring.spring.NodeCredentials;
import io.shardring.spring.ShardringLettuceCustomizer;
import org.springframework.beans.BeansException;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * The settings that an application with this environment would have, with the same checks. It starts no ring, and knows
 * none of the application's beans.
 */
public final class EnvironmentSettings {
    private EnvironmentSettings() {}

    /**
     * Binds and checks them.
     *
     * @throws IllegalArgumentException if they cannot work. Its message holds no password.
     */
    public static ShardringSettings read(ConfigurableEnvironment environment) {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.setEnvironment(environment);
            context.addBeanFactoryPostProcessor(new PropertyNameCheck(environment));
            context.register(SslAutoConfiguration.class);
            context.refresh();
            ShardringProperties properties = Binder.get(environment)
                    .bindOrCreate(
                            ShardringProperties.PREFIX,
                            Bindable.of(ShardringProperties.class),
                            new ValueBindHandler(BindHandler.DEFAULT));
            if (properties.nodes().isEmpty()) {
                throw new SetupException(
                        "No nodes are set.", "Give a file or a profile that lists them, or --sharding.redis.nodes.");
            }
            LettuceBeans lettuce = new LettuceBeans(
                    context.getBeanProvider(ShardringLettuceCustomizer.class),
                    context.getBeanProvider(NodeCredentials.class),
                    context.getBeanProvider(RedisCredentialsProvider.class));
            return new FactoryAssembler(
                            properties,
                            new BootRedisSettings(environment),
                            context.getBeanProvider(SslBundles.class),
                            lettuce,
                            context.getBeanProvider(CustomPlacement.class))
                    .assemble(null, ShardringSettings.Builder::build);
        } catch (SetupException e) {
            throw new IllegalArgumentException(e.getMessage());
        } catch (BindException e) {
            throw new IllegalArgumentException(
                    e.getCause() instanceof SetupException setup
                            ? setup.getMessage()
                            : "Invalid setting " + e.getName() + ": The value cannot be used.");
        } catch (BeansException | IllegalStateException e) {
            throw new IllegalArgumentException("An SSL bundle cannot be loaded. "
                    + NestedExceptionUtils.getMostSpecificCause(e).getMessage());
        }
    }
}
