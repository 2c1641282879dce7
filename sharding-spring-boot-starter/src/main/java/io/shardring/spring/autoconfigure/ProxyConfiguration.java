package io.shardring.spring.autoconfigure;

import static java.util.Objects.requireNonNullElse;

import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ProxySettings;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.ShardringProxy;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.unit.DataSize;

/** Opens the Redis protocol port if one is set, and otherwise warns of settings that have no effect. */
@Configuration(proxyBeanMethods = false)
final class ProxyConfiguration {
    static final String PREFIX = ShardringProperties.PREFIX + ".proxy";
    static final String PORT = PREFIX + ".port";

    @Bean
    @Conditional({OnRingCondition.class, OnPort.class})
    ShardringProxy shardringProxy(
            ShardringConnectionFactory factory,
            ShardringProperties properties,
            ObjectProvider<SslBundles> bundles,
            Environment environment) {
        int port = ServiceLinks.portBinder(environment)
                .bind(PORT, Bindable.of(Integer.class), new ValueBindHandler(BindHandler.DEFAULT))
                .get();
        return new ShardringProxy(factory, settings(port, properties.proxy(), bundles));
    }

    /** Only a warning, so that one profile can hold the port and all can share its other settings. */
    @Bean
    SmartInitializingSingleton shardringClosedPortReport(Environment environment, ObjectProvider<ShardringProxy> port) {
        return () -> {
            if (OnRingCondition.isSwitchedOff(environment) || port.getIfAvailable() != null) {
                return;
            }
            if (hasPort(environment)) {
                warnThatItLacks(ShardringProperties.PREFIX + ".nodes");
            } else if (hasOtherSettings(environment)) {
                warnThatItLacks(PORT);
            }
        };
    }

    private static boolean hasOtherSettings(Environment environment) {
        return PropertyNames.below(PREFIX, environment).stream()
                .anyMatch(name -> !name.means("port") && !ServiceLinks.mayBeOne(name));
    }

    private static void warnThatItLacks(String property) {
        LogFactory.getLog(ProxyConfiguration.class)
                .warn(PREFIX + ".* has no effect, and the Redis protocol port stays closed, because " + property
                        + " is not set.");
    }

    private static ProxySettings settings(
            int port, ShardringProperties.Proxy proxy, ObjectProvider<SslBundles> bundles) {
        try {
            ProxySettings defaults = ProxySettings.onPort(port);
            return new ProxySettings(
                    defaults.port(),
                    References.resolved(PREFIX + ".address", proxy.address()),
                    References.resolved(PREFIX + ".password", proxy.password()),
                    ProxyTls.of(proxy.ssl(), bundles),
                    requireNonNullElse(proxy.maxConnections(), defaults.maxConnections()),
                    bytes(proxy.requestLimit(), defaults.requestLimit()),
                    bytes(proxy.backlogLimit(), defaults.backlogLimit()));
        } catch (InvalidSettingsException e) {
            throw SetupException.invalid(e);
        }
    }

    private static long bytes(@Nullable DataSize size, long fallback) {
        return size == null ? fallback : size.toBytes();
    }

    /** An empty value counts as none, so that a profile or a variable can close the port. */
    private static boolean hasPort(Environment environment) {
        return !ServiceLinks.portBinder(environment)
                .bind(PORT, String.class)
                .orElse("")
                .isBlank();
    }

    static final class OnPort implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return hasPort(context.getEnvironment());
        }
    }
}
