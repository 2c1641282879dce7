package io.shardring.spring;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.resource.ClientResources;

/**
 * A bean that changes how the ring connects to its nodes and their Sentinels. All such beans apply, in their order, each
 * time the ring opens.
 *
 * <p>The ring afterwards sets reconnection, command timeouts, reauthentication and the event loop itself, so nothing
 * here can make it send a command twice.
 */
public interface ShardringLettuceCustomizer {

    /** The builder already holds the ring's socket and TLS options. Setting either replaces it whole. */
    default void customizeOptions(ClientOptions.Builder options) {}

    /** The resources are the ring's own, and it shuts them down. */
    default void customizeResources(ClientResources.Builder resources) {}
}
