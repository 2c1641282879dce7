package io.shardring.node;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisChannelWriter;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.lettuce.core.resource.Transports;
import io.netty.channel.Channel;
import io.netty.channel.socket.SocketChannel;
import io.netty.resolver.dns.DnsAddressResolverGroup;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.resolver.dns.NoopDnsCache;
import io.netty.resolver.dns.NoopDnsCnameCache;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.shardring.error.NodeUnavailableException;
import io.shardring.resp.Request;
import io.shardring.settings.Address;
import io.shardring.settings.Credentials;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.ReadFrom;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import reactor.core.Disposable;

/** Opens sockets through Lettuce, which does the look-up, TLS, the login and the database. It owns the ring's threads. */
public final class Dialer {
    /** How long a shutdown waits for connections that are being made. */
    private static final long HANDSHAKE_GRACE_MILLIS = 250;

    private final ShardringSettings settings;
    private final DefaultEventLoopGroupProvider eventLoops;
    private final ClientResources resources;
    private final Client client;
    private final Loop loop;
    private final Map<List<Object>, Sentinels> groups = new HashMap<>();
    private final Map<Object, CompletableFuture<?>> handshakes = new ConcurrentHashMap<>();

    private volatile boolean stopped;
    private volatile boolean onlyResp3 = true;

    public Dialer(ShardringSettings settings) {
        this.settings = settings;
        // The user's code runs before any thread is started, because it may throw.
        ClientOptions.Builder options = ClientOptions.builder()
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(settings.connectTimeout())
                        .keepAlive(true)
                        .build())
                .sslOptions(settings.sslOptions());
        settings.lettuce().options().accept(options);
        ThreadFactoryProvider threads = pool -> new DefaultThreadFactory(pool.replace("lettuce", "shardring"), true);
        eventLoops = new DefaultEventLoopGroupProvider(1, threads);
        ClientResources.Builder builder = DefaultClientResources.builder()
                .threadFactoryProvider(threads)
                .computationThreadPoolSize(2)
                .addressResolverGroup(new DnsAddressResolverGroup(uncachedDns()));
        settings.lettuce().resources().accept(builder);
        resources = builder.eventLoopGroupProvider(eventLoops).build();
        loop = new Loop(eventLoops.allocate(Transports.eventLoopGroupClass()).next());
        client = new Client(resources);
        // Set last, so that nobody can switch Lettuce's replay of commands back on, or its own second login.
        client.setOptions(options.autoReconnect(false)
                .timeoutOptions(TimeoutOptions.create())
                .reauthenticateBehavior(ClientOptions.ReauthenticateBehavior.DEFAULT)
                .build());
        loop.everyTick(() -> groups.values().removeIf(group -> !group.tick()));
    }

    /** Connections are rare, and one that follows a failure must find the server's new address. */
    static DnsNameResolverBuilder uncachedDns() {
        return new DnsNameResolverBuilder()
                .datagramChannelType(Transports.datagramChannelClass())
                .socketChannelType(Transports.socketChannelClass().asSubclass(SocketChannel.class))
                .resolveCache(NoopDnsCache.INSTANCE)
                .cnameCache(NoopDnsCnameCache.INSTANCE);
    }

    /** False once some server has refused RESP3, or Lettuce's options have ruled it out. */
    public boolean speaksResp3() {
        return onlyResp3;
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

    ReadFrom readFrom() {
        return settings.readFrom();
    }

    Line line(String node, Supplier<CompletableFuture<Link>> dial, Line.Listener listener) {
        return new Line(node, loop, timeout(), Line.BACK_OFF, dial, listener);
    }

    /** A new connection to a node; for a group, to its primary. A failure's message is the reason. For any thread. */
    public CompletableFuture<Link> dial(NodeConfig node, String connectionName) {
        if (node.address() instanceof Address.Group group) {
            return loop.submit(() -> groups.computeIfAbsent(key(node), ignored -> new Sentinels(node, group, this))
                    .dialPrimary(primary ->
                            dial(node, primary, connectionName).thenCompose(link -> requirePrimary(link, primary))));
        }
        return dial(node, (Address.Server) node.address(), connectionName);
    }

    private static List<Object> key(NodeConfig node) {
        return List.of(node.address(), node.sentinelCredentials());
    }

    /** What a node's Sentinels last said, if it has any and they have answered. */
    Optional<Sentinels.View> view(NodeConfig node) {
        return Optional.ofNullable(groups.get(key(node))).map(Sentinels::view);
    }

    private CompletableFuture<Link> requirePrimary(Link link, Address.Server server) {
        return link.within(timeout(), link.call(Role.ASK).thenApply(role -> {
            if (Role.isReplica(role)) {
                throw new RedisException(
                        "its Sentinels name " + server.url() + " as the primary, but that is a replica");
            }
            return link;
        }));
    }

    CompletableFuture<Link> dial(NodeConfig node, Address.Server server, String connectionName) {
        return open(node, server, uri -> uri.withDatabase(settings.database()).withClientName(connectionName));
    }

    CompletableFuture<Link> dialSentinel(NodeConfig sentinel) {
        return open(sentinel, (Address.Server) sentinel.address(), uri -> uri);
    }

    private CompletableFuture<Link> open(
            NodeConfig node, Address.Server server, UnaryOperator<RedisURI.Builder> extras) {
        if (stopped) {
            return failedFuture(new RedisException("Shardring is closed"));
        }
        return credentials(node)
                .thenComposeAsync(
                        credentials -> handshake(
                                extras.apply(uri(node, server, credentials)).build()),
                        loop)
                .handleAsync(
                        (connection, failure) -> {
                            if (failure != null) {
                                throw new RedisException(
                                        "cannot connect to " + server.url() + " (" + rootMessage(failure) + ")");
                            }
                            boolean resp3 = ((StatefulRedisConnectionImpl<?, ?>) connection)
                                            .getConnectionState()
                                            .getNegotiatedProtocolVersion()
                                    == ProtocolVersion.RESP3;
                            if (!resp3) {
                                onlyResp3 = false;
                            }
                            Link link = new Link(node.name(), client.channelOf(connection), resp3);
                            link.closed().thenRun(() -> client.release(connection));
                            if (node.provider() != null && node.provider().supportsStreaming()) {
                                logInAgainOnRotation(link, node.provider());
                            }
                            return link;
                        },
                        loop);
    }

    private CompletableFuture<? extends StatefulRedisConnection<?, ?>> handshake(RedisURI uri) {
        if (stopped) {
            throw new RedisException("Shardring is closed");
        }
        var handshake = client.connectAsync(ByteArrayCodec.INSTANCE, uri).toCompletableFuture();
        Object id = new Object();
        handshakes.put(id, handshake);
        handshake.whenComplete((connection, failure) -> handshakes.remove(id));
        return handshake;
    }

    /** A provider is asked off the event loop, because it may block while it fetches a token. */
    private CompletableFuture<Credentials> credentials(NodeConfig node) {
        RedisCredentialsProvider provider = node.provider();
        return provider == null
                ? completedFuture(node.credentials())
                : CompletableFuture.supplyAsync(
                                () -> provider.resolveCredentials().toFuture(), resources.eventExecutorGroup())
                        .thenCompose(resolved -> resolved)
                        .thenApply(fresh -> new Credentials(
                                fresh.hasUsername() ? fresh.getUsername() : null,
                                fresh.hasPassword() ? new String(fresh.getPassword()) : null))
                        .orTimeout(timeout().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** A server ends a connection whose token has expired. If the new login fails, a new connection says why. */
    private void logInAgainOnRotation(Link link, RedisCredentialsProvider provider) {
        Disposable rotations = provider.credentials()
                .filter(RedisCredentials::hasPassword)
                .subscribe(fresh -> {
                    Request login = Request.of(
                            "AUTH",
                            fresh.hasUsername() ? fresh.getUsername() : "default",
                            new String(fresh.getPassword()));
                    loop.submit(() -> link.call(login)).thenAccept(reply -> {
                        if (reply.isError() && link.isIdle()) {
                            link.close("it refused the rotated credentials");
                        }
                    });
                });
        link.closed().thenRun(rotations::dispose);
    }

    static String reason(Throwable dialFailure) {
        Throwable cause = Futures.cause(dialFailure);
        return cause instanceof NodeUnavailableException down ? down.reason() : String.valueOf(cause.getMessage());
    }

    private RedisURI.Builder uri(NodeConfig node, Address.Server server, Credentials credentials) {
        RedisURI.Builder uri = RedisURI.Builder.redis(server.host(), server.port())
                .withSsl(server.tls())
                .withVerifyPeer(node.verifyPeer())
                .withTimeout(settings.connectTimeout());
        if (credentials.username() != null) {
            uri.withAuthentication(credentials.username(), requireNonNullElse(credentials.password(), ""));
        } else if (credentials.password() != null) {
            uri.withPassword(credentials.password().toCharArray());
        }
        return uri;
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

    /** Stops following Sentinels, and refuses new connections. */
    public void stopDialling() {
        stopped = true;
        groups.values().forEach(Sentinels::close);
    }

    /** Closes every socket and ends the threads. Not for the loop's own thread. */
    public void shutDown() {
        client.shutdown();
        resources.addressResolverGroup().close();
        // Lettuce misses sockets that are still connecting, and Netty does too if it is stopped while it is busy.
        Futures.settled(List.copyOf(handshakes.values()))
                .completeOnTimeout(true, HANDSHAKE_GRACE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        client.closeSockets();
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

        void closeSockets() {
            channels.close().awaitUninterruptibly(2, TimeUnit.SECONDS);
        }

        void release(StatefulRedisConnection<?, ?> connection) {
            if (!((RedisChannelHandler<?, ?>) connection).isClosed()) {
                connection.closeAsync();
            }
        }
    }
}
