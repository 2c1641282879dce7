package io.shardring.spring.autoconfigure;

import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.ssl.SslBundle;

/**
 * A server from Testcontainers, Docker Compose or the application's own connection details. It replaces the nodes,
 * with their credentials, database and TLS, so that a test never reaches shared servers.
 */
final class ServiceConnection {
    private static final Log LOG = LogFactory.getLog(ServiceConnection.class);

    /** Fixed, because a container keeps its data but gets a new port at each start. */
    private static final String NODE_NAME = "service";

    /** Boot wraps {@code spring.data.redis.*} in this class, which is not public, when there is no real service. */
    private static final String FROM_PROPERTIES =
            DataRedisConnectionDetails.class.getPackageName() + ".PropertiesDataRedisConnectionDetails";

    private final DataRedisConnectionDetails details;

    private ServiceConnection(DataRedisConnectionDetails details) {
        this.details = details;
    }

    static @Nullable ServiceConnection among(ObjectProvider<DataRedisConnectionDetails> beans) {
        DataRedisConnectionDetails details = beans.getIfAvailable();
        return details == null || details.getClass().getName().equals(FROM_PROPERTIES)
                ? null
                : new ServiceConnection(details);
    }

    void applyTo(ShardringSettings.Builder settings) {
        DataRedisConnectionDetails.Standalone server = details.getStandalone();
        if (server == null
                || details.getSentinel() != null
                || details.getCluster() != null
                || details.getMasterReplica() != null) {
            throw new SetupException(
                    "A service connection replaces sharding.redis.nodes, but it does not describe one plain server.",
                    "Connect it to a standalone Redis, or set sharding.redis.enabled=false to use it without the ring.");
        }
        String host = server.getHost();
        String address =
                (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + server.getPort();
        settings.node(NodeSettings.of(address).named(NODE_NAME))
                // Its volume may hold the record of a run that listed this server in the nodes.
                .anyName(true)
                .username(details.getUsername())
                .password(details.getPassword())
                .database(server.getDatabase());
        SslBundle bundle = details.getSslBundle();
        if (bundle != null) {
            settings.ssl(true).sslOptions(BundleSslOptions.of(bundle));
        }
        LOG.info("A service connection replaces sharding.redis.nodes with its one server, " + address + ".");
    }
}
