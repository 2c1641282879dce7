package io.shardring.testing;

import static java.util.Objects.requireNonNull;

import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Several servers, named {@code a}, {@code b}, {@code c} and so on. Use it in a try block, or in a static field with
 * {@code @RegisterExtension}, which closes it after the class's tests.
 */
public final class RedisServers implements AutoCloseable, AfterAllCallback {
    private final Map<String, RedisServer> servers = new LinkedHashMap<>();

    private RedisServers() {}

    public static RedisServers start(int count, String... options) {
        RedisServers started = new RedisServers();
        for (int i = 0; i < count; i++) {
            started.servers.put(String.valueOf((char) ('a' + i)), RedisServer.start(options));
        }
        return started;
    }

    public RedisServer get(String name) {
        return requireNonNull(servers.get(name), name);
    }

    public List<RedisServer> all() {
        return List.copyOf(servers.values());
    }

    public List<String> names() {
        return List.copyOf(servers.keySet());
    }

    /** Settings for a ring of the servers with these names, or of all if none is given. */
    public ShardringSettings.Builder settings(String... names) {
        ShardringSettings.Builder settings = ShardringSettings.builder();
        for (String name : names.length == 0 ? names() : List.of(names)) {
            settings.node(NodeSettings.of(get(name).address()).named(name));
        }
        return settings;
    }

    /** The same ring as Spring properties, each in the form {@code name=value}. */
    public String[] properties(String... names) {
        List<String> properties = new ArrayList<>();
        for (String name : names.length == 0 ? names() : List.of(names)) {
            String prefix = "sharding.redis.nodes[" + properties.size() / 2 + "].";
            properties.add(prefix + "name=" + name);
            properties.add(prefix + "url=" + get(name).address());
        }
        return properties.toArray(String[]::new);
    }

    /** The names of the servers that really hold this key. */
    public List<String> holders(String key) {
        return names().stream()
                .filter(name -> get(name).direct().exists(key) == 1)
                .toList();
    }

    /** Makes the servers as new, with no trace of any ring. Use it when no ring runs on them. */
    public void reset() {
        all().forEach(RedisServer::restart);
    }

    @Override
    public void close() {
        all().forEach(RedisServer::close);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        close();
    }
}
