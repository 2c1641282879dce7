package io.shardring.sample;

import io.shardring.sample.local.LocalGroup;
import io.shardring.sample.local.LocalServers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;

/**
 * Unless the user lists nodes, starts three and lists those. With the profile {@code sentinel}, each is a Sentinel group.
 * Their {@link LocalServers} then becomes a bean.
 */
final class OwnNodes implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    private static final String NODES = "sharding.redis.nodes";
    private static final List<String> NAMES = List.of("a", "b", "c");

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        if (GivenSettings.has(context.getEnvironment(), NODES)) {
            return;
        }
        LocalServers servers = new LocalServers();
        // These handlers run after the context has closed, and also when it failed to start.
        SpringApplication.getShutdownHandlers().add(servers::close);
        context.getBeanFactory().registerSingleton("localServers", servers);

        boolean groups = context.getEnvironment().matchesProfiles("sentinel");
        Map<String, Object> properties = new HashMap<>();
        for (int i = 0; i < NAMES.size(); i++) {
            String name = NAMES.get(i);
            properties.put(NODES + "[" + i + "].name", name);
            properties.put(
                    NODES + "[" + i + "].url",
                    groups
                            ? LocalGroup.start(servers, name).url()
                            : servers.startRedis(name).address());
        }
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("ownNodes", properties));
    }
}
