package io.shardring.spring;

import static io.shardring.lettuce.ConnectionTrait.BLOCKING;
import static io.shardring.lettuce.ConnectionTrait.SHARED;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.shardring.Shardring;
import io.shardring.lettuce.CallTracer;
import io.shardring.lettuce.RoutedClient;
import io.shardring.settings.ShardringSettings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionProvider;
import org.springframework.util.Assert;

/**
 * A connection factory, blocking and reactive, whose connections and native client route over a ring. Any thread may
 * use it, and getting a connection takes no lock and opens no socket.
 *
 * <p>Each start opens a new ring and each stop closes it. The inherited host, port and password describe no server.
 */
public class ShardringConnectionFactory extends LettuceConnectionFactory {
    /** Never resolves, so a library that dials {@link #getHostName()} fails instead of bypassing the ring. */
    private static final String NO_HOST = "shardring.invalid";

    private final ShardringSettings settings;
    private final List<Consumer<Shardring>> ringListeners = new CopyOnWriteArrayList<>();
    private final Set<RedisCodec<?, ?>> codecs = new CopyOnWriteArraySet<>();
    private volatile @Nullable Shardring ring;
    private volatile @Nullable StatefulRedisConnection<byte[], byte[]> shared;
    private volatile @Nullable StatefulConnection<ByteBuffer, ByteBuffer> sharedReactive;

    /**
     * Builds the settings, with the ring's failures turned into Spring's {@code DataAccessException}s.
     *
     * @throws io.shardring.settings.InvalidSettingsException if a setting cannot work
     */
    public ShardringConnectionFactory(ShardringSettings.Builder settings) {
        this(settings.failures(Failures::translate).build());
    }

    private ShardringConnectionFactory(ShardringSettings settings) {
        // The router owns every deadline. Spring's single timeout would cut a blocking command short.
        super(
                standalone(settings),
                LettuceClientConfiguration.builder()
                        .commandTimeout(Duration.ZERO)
                        .build());
        this.settings = settings;
    }

    private static RedisStandaloneConfiguration standalone(ShardringSettings settings) {
        RedisStandaloneConfiguration standalone = new RedisStandaloneConfiguration(NO_HOST);
        // Spring Session reads this to name the channels of key events.
        standalone.setDatabase(settings.database());
        return standalone;
    }

    /**
     * The running ring. A restart replaces it, so ask again rather than keeping it.
     *
     * @throws IllegalStateException if the factory is not running
     */
    public Shardring getShardring() {
        Assert.state(isRunning(), "The connection factory is not running. Start it first.");
        return requireNonNull(ring);
    }

    /** Gives the listener the running ring, if there is one, and the ring of each later start. */
    public void onEachRing(Consumer<Shardring> listener) {
        ringListeners.add(listener);
        if (isRunning()) {
            listener.accept(requireNonNull(ring));
        }
    }

    /** Traces the commands of connections that are taken from now on. Auto-configuration calls it if tracing is on. */
    public void traceWith(CallTracer tracer) {
        onEachRing(opened -> ((RoutedClient) opened.client()).traceWith(tracer));
        if (isRunning()) {
            // Lettuce decides whether a connection is traced as it makes it. The old ones hold nothing to free.
            codecs.forEach(this::share);
        }
    }

    /**
     * Opens the ring. The superclass closes it, by shutting this client down.
     *
     * @throws io.shardring.settings.InvalidSettingsException if the settings would hide keys that are on the nodes
     */
    @Override
    protected AbstractRedisClient createClient() {
        Shardring opened = Shardring.create(settings);
        ring = opened;
        ringListeners.forEach(listener -> listener.accept(opened));
        return opened.client();
    }

    /** Called twice at each start: with the blocking API's codec, and with the reactive API's. */
    @Override
    protected LettuceConnectionProvider doCreateConnectionProvider(AbstractRedisClient client, RedisCodec<?, ?> codec) {
        Shardring opened = requireNonNull(ring);
        codecs.add(codec);
        share(codec);
        return codec instanceof ByteArrayCodec
                ? new RingConnectionProvider(opened, codec, BLOCKING)
                : new RingConnectionProvider(opened, codec);
    }

    @SuppressWarnings("unchecked")
    private void share(RedisCodec<?, ?> codec) {
        Shardring opened = requireNonNull(ring);
        if (codec instanceof ByteArrayCodec bytes) {
            shared = opened.connect(bytes, SHARED, BLOCKING);
        } else {
            sharedReactive = opened.connect((RedisCodec<ByteBuffer, ByteBuffer>) codec, SHARED);
        }
    }

    @Override
    protected LettuceConnection doCreateLettuceConnection(
            @Nullable StatefulRedisConnection<byte[], byte[]> sharedConnection,
            LettuceConnectionProvider provider,
            long timeout,
            int database) {
        return new RingConnection(sharedConnection, provider, timeout, database);
    }

    /** The superclass would take a factory-wide lock twice on every template call. */
    @Override
    protected @Nullable StatefulRedisConnection<byte[], byte[]> getSharedConnection() {
        return getShareNativeConnection() ? shared : null;
    }

    @Override
    protected @Nullable StatefulConnection<ByteBuffer, ByteBuffer> getSharedReactiveConnection() {
        return getShareNativeConnection() ? sharedReactive : null;
    }
}
