package io.shardring.spring;

import io.lettuce.core.RedisCredentialsProvider;
import org.jspecify.annotations.Nullable;

/**
 * A bean that gives each node its own rotating credentials. It takes the place of a {@link RedisCredentialsProvider}
 * bean, which serves all nodes alike. Sentinels keep their fixed credentials.
 */
@FunctionalInterface
public interface NodeCredentials {

    /**
     * Any thread may call this, more than once for a node, and also for nodes that a reshard adds. It must not block, and
     * should return the same provider for a name each time.
     *
     * @return null if the node uses the user and password of the settings
     */
    @Nullable
    RedisCredentialsProvider providerFor(String nodeName);
}
