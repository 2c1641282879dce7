package io.shardring.spring.testing;

import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.testing.RedisServers;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;

/** One application on nodes {@code a}, {@code b} and {@code c} for a test class. Each test finds the ring empty. */
public final class RingApp implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {
    private final Class<?>[] configurations;
    private RedisServers servers;
    private ConfigurableApplicationContext context;

    public RingApp(Class<?>... configurations) {
        this.configurations = configurations;
    }

    @Override
    public void beforeAll(ExtensionContext ignored) {
        servers = RedisServers.start(3);
        context = Apps.start(servers.properties(), configurations);
    }

    @Override
    public void beforeEach(ExtensionContext ignored) {
        try (RedisConnection connection = factory().getConnection()) {
            connection.serverCommands().flushDb();
        }
    }

    @Override
    public void afterAll(ExtensionContext ignored) {
        try (RedisServers closing = servers) {
            if (context != null) {
                context.close();
            }
        }
    }

    public RedisServers servers() {
        return servers;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public ShardringConnectionFactory factory() {
        return bean(ShardringConnectionFactory.class);
    }

    public StringRedisTemplate redis() {
        return context.getBean("stringRedisTemplate", StringRedisTemplate.class);
    }

    public ReactiveStringRedisTemplate reactive() {
        return bean(ReactiveStringRedisTemplate.class);
    }

    /** A key that starts with the prefix and belongs to that node. */
    public String keyOn(String node, String prefix) {
        return Apps.keyOn(context, node, prefix);
    }

    /** One such key for each node, in the nodes' order. */
    public List<String> keyOnEachNode(String prefix) {
        return servers.names().stream().map(node -> keyOn(node, prefix)).toList();
    }

    /** The keys that the servers really hold. */
    public List<String> storedKeys() {
        return servers.all().stream().flatMap(server -> server.keys().stream()).toList();
    }
}
