package io.shardring.node;

import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisChannelWriter;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.lettuce.core.resource.Transports;
import io.netty.channel.Channel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.shardring.error.NodeUnavailableException;
import io.shardring.settings.Credentials;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Opens sockets through Lettuce, which does the look-up, TLS, the login and the database. It owns the ring's threads. */
public final class Dialer {
    private final ShardringSettings settings;
    private final DefaultEventLoopGroupProvider eventLoops;
    private final ClientResources resources;
    private final Client client;
    private final Loop loop;

    public Dialer(ShardringSettings settings) {
        this.settings = settings;
        ThreadFactoryProvider threads = pool -> new DefaultThreadFactory(pool.replace("lettuce", "shardring"), true);
        eventLoops = new DefaultEventLoopGroupProvider(1, threads);
        resources = DefaultClientResources.builder()
                .threadFactoryProvider(threads)
                .eventLoopGroupProvider(eventLoops)
                .computationThreadPoolSize(2)
                .build();
        loop = new Loop(eventLoops.allocate(Transports.eventLoopGroupClass()).next());
        client = new Client(resources);
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .timeoutOptions(TimeoutOptions.create())
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(settings.connectTimeout())
                        .keepAlive(true)
                        .build())
                .sslOptions(settings.sslOptions())
                .build());
    }

    public Loop loop() {
        return loop;
    }

    public ClientResources resources() {
        return resources;
    }

    public Duration timeout() {
        return settings.timeout();
    }

    /** A new connection. A failure's message is the reason, with no password in it. */
    public CompletableFuture<Link> dial(NodeConfig node, String connectionName) {
        return Futures.start(() -> client.connectAsync(ByteArrayCodec.INSTANCE, uri(node, connectionName))
                        .toCompletableFuture())
                .handleAsync(
                        (connection, failure) -> {
                            if (failure != null) {
                                throw new RedisException("cannot connect to "
                                        + node.address().url() + " (" + rootMessage(failure) + ")");
                            }
                            Link link = new Link(node.name(), client.channelOf(connection));
                            link.closed().thenRun(() -> client.release(connection));
                            return link;
                        },
                        loop);
    }

    static String reason(Throwable dialFailure) {
        Throwable cause = Futures.cause(dialFailure);
        return cause instanceof NodeUnavailableException down ? down.reason() : String.valueOf(cause.getMessage());
    }

    private RedisURI uri(NodeConfig node, String connectionName) {
        RedisURI.Builder uri = RedisURI.Builder.redis(
                        node.address().host(), node.address().port())
                .withSsl(node.address().tls())
                .withVerifyPeer(node.verifyPeer())
                .withDatabase(settings.database())
                .withTimeout(settings.connectTimeout());
        Credentials credentials = node.credentials();
        if (credentials.username() != null) {
            uri.withAuthentication(credentials.username(), requireNonNullElse(credentials.password(), ""));
        } else if (credentials.password() != null) {
            uri.withPassword(credentials.password().toCharArray());
        }
        return uri.withClientName(connectionName).build();
    }

    private static String rootMessage(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        // A server repeats the arguments of a command that it does not know, and those of a login hold the password.
        return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName())
                .replaceAll("(?s),? with args .*", "");
    }

    /** Closes every socket and ends the threads. Not for the loop's own thread. */
    public void shutDown() {
        client.shutdown();
        eventLoops.shutdown(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
        resources.shutdown(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static final class Client extends RedisClient {
        Client(ClientResources resources) {
            super(resources, new RedisURI());
        }

        Channel channelOf(StatefulRedisConnection<?, ?> connection) {
            RedisChannelWriter endpoint = ((RedisChannelHandler<?, ?>) connection).getChannelWriter();
            for (Channel channel : channels) {
                CommandHandler handler = channel.pipeline().get(CommandHandler.class);
                if (handler != null && endpoint.equals(handler.getEndpoint())) {
                    return channel;
                }
            }
            release(connection);
            throw new RedisException("it closed the connection after the login");
        }

        void release(StatefulRedisConnection<?, ?> connection) {
            if (!((RedisChannelHandler<?, ?>) connection).isClosed()) {
                connection.closeAsync();
            }
        }
    }
}
