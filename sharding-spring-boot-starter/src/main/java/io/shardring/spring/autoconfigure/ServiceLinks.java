package io.shardring.spring.autoconfigure;

import io.shardring.spring.autoconfigure.PropertyNames.Name;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * The variables that Kubernetes sets for any service whose name starts with "sharding-redis". They are not settings,
 * though the one for a service named "sharding-redis-proxy" has the name of {@code proxy.port}.
 */
final class ServiceLinks {
    private static final Pattern NAME = Pattern.compile("(?i)(.*\\.)?(service\\.(host|port.*)|port(\\.\\d+\\.tcp.*)?)");
    private static final ConfigurationPropertyName PORT = ConfigurationPropertyName.of(ProxyConfiguration.PORT);

    private ServiceLinks() {}

    static boolean mayBeOne(Name name) {
        return name.variable() && NAME.matcher(name.path()).matches();
    }

    /** Whether this is a service's {@code tcp://} address in the place of the proxy's port. */
    static boolean hidesPort(ConfigurationProperty property) {
        ConfigurationPropertySource source = property.getSource();
        return property.getName().equals(PORT)
                && source != null
                && source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource
                && property.getValue().toString().startsWith("tcp://");
    }

    /** Finds the port that the user has set, even in a source which such an address would override. */
    static Binder portBinder(Environment environment) {
        List<ConfigurationPropertySource> sources = StreamSupport.stream(
                        ConfigurationPropertySources.get(environment).spliterator(), false)
                .filter(source -> {
                    ConfigurationProperty port = source.getConfigurationProperty(PORT);
                    return port != null && !hidesPort(port);
                })
                .toList();
        return new Binder(sources, new PropertySourcesPlaceholdersResolver(environment));
    }
}
