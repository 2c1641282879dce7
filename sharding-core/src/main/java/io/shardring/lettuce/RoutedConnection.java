package io.shardring.lettuce;

import static java.util.Objects.requireNonNullElseGet;

import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.api.push.PushListener;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.protocol.PushHandler;
import io.lettuce.core.protocol.RedisCommand;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lettuce's whole command API over a {@link RoutingWriter}. The router owns every deadline, so there is none here. */
final class RoutedConnection<K, V> extends StatefulRedisConnectionImpl<K, V> {
    private static final PushHandler NO_PUSHES = new PushHandler() {
        @Override
        public void addListener(PushListener listener) {}

        @Override
        public void removeListener(PushListener listener) {}

        @Override
        public Collection<PushListener> getPushListeners() {
            return List.of();
        }
    };

    private final boolean shared;
    private volatile @Nullable RedisCommands<K, V> lazySync;

    RoutedConnection(RoutingWriter writer, RedisCodec<K, V> codec, boolean shared) {
        super(writer, NO_PUSHES, codec, Duration.ZERO);
        this.shared = shared;
    }

    /** It is a dynamic proxy, which is costly to make. Spring opens a connection for each pipeline, and never asks for it. */
    @Override
    @SuppressWarnings("NullAway")
    protected RedisCommands<K, V> newRedisSyncCommandsImpl() {
        return null;
    }

    @Override
    public RedisCommands<K, V> sync() {
        RedisCommands<K, V> commands = requireNonNullElseGet(lazySync, super::newRedisSyncCommandsImpl);
        lazySync = commands;
        return commands;
    }

    /** On a shared connection, one caller's refused {@code MULTI} must not catch the commands of others. */
    @Override
    public <T> RedisCommand<K, V, T> dispatch(RedisCommand<K, V, T> command) {
        return shared ? getChannelWriter().write(command) : super.dispatch(command);
    }
}
