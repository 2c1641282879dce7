package io.shardring.lettuce;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.ConnectionFuture;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnectionImpl;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import io.shardring.error.CommandRefusedException;
import io.shardring.routing.Router;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link RedisClient} whose every connection leads to the ring. It cannot be made to dial anything else. */
public final class RoutedClient extends RedisClient {
    private final Router router;
    private final RedisURI ringUri;
    private final Supplier<CompletableFuture<Void>> closeRing;
    private volatile @Nullable CallTracer tracer;

    public RoutedClient(Router router, ClientResources resources, Supplier<CompletableFuture<Void>> closeRing) {
        this(router, resources, closeRing, RedisURI.create("shardring.invalid", RedisURI.DEFAULT_REDIS_PORT));
    }

    private RoutedClient(
            Router router, ClientResources resources, Supplier<CompletableFuture<Void>> closeRing, RedisURI ringUri) {
        super(resources, ringUri);
        this.router = router;
        this.ringUri = ringUri;
        this.closeRing = closeRing;
        setOptions(
                ClientOptions.builder().timeoutOptions(TimeoutOptions.create()).build());
    }

    /** Traces the commands of connections that are opened from now on. Those that can subscribe are left out. */
    public void traceWith(CallTracer value) {
        tracer = value;
    }

    public <K, V> StatefulRedisConnection<K, V> open(RedisCodec<K, V> codec, ConnectionTrait... traits) {
        boolean shared = Arrays.asList(traits).contains(ConnectionTrait.SHARED);
        boolean blocking = Arrays.asList(traits).contains(ConnectionTrait.BLOCKING);
        RoutedConnection<K, V> connection = new RoutedConnection<>(
                new RoutingWriter(router, router.openSession(shared), getResources(), blocking, tracer), codec, shared);
        connection.setOptions(getOptions());
        return connection;
    }

    @Override
    public <K, V> StatefulRedisConnection<K, V> connect(RedisCodec<K, V> codec) {
        return open(codec);
    }

    @Override
    public StatefulRedisConnection<String, String> connect(RedisURI uri) {
        return connect(StringCodec.UTF8, uri);
    }

    @Override
    public <K, V> StatefulRedisConnection<K, V> connect(RedisCodec<K, V> codec, RedisURI uri) {
        requireRing(uri);
        return open(codec);
    }

    @Override
    public <K, V> ConnectionFuture<StatefulRedisConnection<K, V>> connectAsync(RedisCodec<K, V> codec, RedisURI uri) {
        return ConnectionFuture.completed(address(), connect(codec, uri));
    }

    @Override
    public StatefulRedisPubSubConnection<String, String> connectPubSub() {
        return connectPubSub(StringCodec.UTF8);
    }

    @Override
    public <K, V> StatefulRedisPubSubConnection<K, V> connectPubSub(RedisCodec<K, V> codec) {
        MessageEndpoint<K, V> endpoint = new MessageEndpoint<>(getOptions(), getResources(), codec);
        RoutingWriter writer =
                new RoutingWriter(router, router.openSubscriber(endpoint::deliver), getResources(), false, null);
        StatefulRedisPubSubConnectionImpl<K, V> connection =
                new StatefulRedisPubSubConnectionImpl<>(endpoint, writer, codec, Duration.ZERO);
        connection.setOptions(getOptions());
        return connection;
    }

    @Override
    public StatefulRedisPubSubConnection<String, String> connectPubSub(RedisURI uri) {
        return connectPubSub(StringCodec.UTF8, uri);
    }

    @Override
    public <K, V> StatefulRedisPubSubConnection<K, V> connectPubSub(RedisCodec<K, V> codec, RedisURI uri) {
        requireRing(uri);
        return connectPubSub(codec);
    }

    @Override
    public <K, V> ConnectionFuture<StatefulRedisPubSubConnection<K, V>> connectPubSubAsync(
            RedisCodec<K, V> codec, RedisURI uri) {
        return ConnectionFuture.completed(address(), connectPubSub(codec, uri));
    }

    @Override
    public <K, V> StatefulRedisSentinelConnection<K, V> connectSentinel(RedisCodec<K, V> codec) {
        throw otherServer();
    }

    @Override
    public StatefulRedisSentinelConnection<String, String> connectSentinel(RedisURI uri) {
        throw otherServer();
    }

    @Override
    public <K, V> StatefulRedisSentinelConnection<K, V> connectSentinel(RedisCodec<K, V> codec, RedisURI uri) {
        throw otherServer();
    }

    @Override
    public <K, V> CompletableFuture<StatefulRedisSentinelConnection<K, V>> connectSentinelAsync(
            RedisCodec<K, V> codec, RedisURI uri) {
        throw otherServer();
    }

    /** Closes the ring. */
    @Override
    public CompletableFuture<Void> shutdownAsync(long quietPeriod, long timeout, TimeUnit unit) {
        return closeRing.get();
    }

    private SocketAddress address() {
        return InetSocketAddress.createUnresolved(ringUri.getHost(), ringUri.getPort());
    }

    private void requireRing(RedisURI uri) {
        if (!ringUri.equals(uri)) {
            throw otherServer();
        }
    }

    private RuntimeException otherServer() {
        return router.settings()
                .failures()
                .apply(
                        new CommandRefusedException(
                                "This client leads to the ring, and cannot"
                                        + " connect to one server. Call connect() with no address, or create a RedisClient of your own."));
    }
}
