package io.shardring.sample;

import io.shardring.spring.importer.BadInputException;
import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Gives the stand-alone proxy its settings. The user's own come first, then a nutcracker.yml's, then the default port. */
final class ProxyProfile implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    static final String NAME = "proxy";
    static final String PORT = "sharding.redis.proxy.port";
    static final String ADDRESS = "sharding.redis.proxy.address";

    /** Not in application-proxy.yml, where it would count as the user's own. */
    private static final int DEFAULT_PORT = 6380;

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        ConfigurableEnvironment environment = context.getEnvironment();
        boolean hasFile = GivenSettings.has(environment, NutcrackerFile.PREFIX);
        if (!environment.matchesProfiles(NAME)) {
            if (hasFile) {
                throw new BadInputException(
                        "Only the stand-alone proxy reads a nutcracker.yml. Add --spring.profiles.active=proxy.");
            }
            return;
        }
        if (hasFile) {
            environment
                    .getPropertySources()
                    .addLast(new MapPropertySource(NutcrackerFile.PREFIX, NutcrackerFile.settings(environment)));
        }
        environment.getPropertySources().addLast(new MapPropertySource("proxyDefaults", Map.of(PORT, DEFAULT_PORT)));
    }
}
