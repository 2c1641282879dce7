package io.shardring.settings;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.resource.ClientResources;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the connections to the nodes are made. Whatever is set here, a command is never sent twice, the router keeps its
 * own deadlines, and all connections share the ring's event loop.
 *
 * @param options changes Lettuce's options, such as those of sockets
 * @param resources changes Lettuce's resources, such as the DNS resolver
 * @param credentials gives a node's provider by the node's name, or null for a node that has fixed credentials
 */
public record LettuceSettings(
        Consumer<ClientOptions.Builder> options,
        Consumer<ClientResources.Builder> resources,
        Function<String, @Nullable RedisCredentialsProvider> credentials) {
    public static final LettuceSettings DEFAULTS = new LettuceSettings(options -> {}, resources -> {}, node -> null);

    public LettuceSettings withOptions(Consumer<ClientOptions.Builder> value) {
        return new LettuceSettings(value, resources, credentials);
    }

    public LettuceSettings withResources(Consumer<ClientResources.Builder> value) {
        return new LettuceSettings(options, value, credentials);
    }

    public LettuceSettings withCredentials(Function<String, @Nullable RedisCredentialsProvider> value) {
        return new LettuceSettings(options, resources, value);
    }
}
