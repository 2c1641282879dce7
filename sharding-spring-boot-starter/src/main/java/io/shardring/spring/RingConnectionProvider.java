package io.shardring.spring;

import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.shardring.Shardring;
import io.shardring.lettuce.ConnectionTrait;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionProvider;

/**
 * Gives Spring the private connections that it takes for pipelines, transactions, blocking commands and
 * subscriptions. Any thread may call it. They are cheap, so there is no pool.
 */
final class RingConnectionProvider implements LettuceConnectionProvider {
    private final Shardring ring;
    private final RedisCodec<?, ?> codec;
    private final ConnectionTrait[] traits;

    RingConnectionProvider(Shardring ring, RedisCodec<?, ?> codec, ConnectionTrait... traits) {
        this.ring = ring;
        this.codec = codec;
        this.traits = traits;
    }

    @Override
    public <T extends StatefulConnection<?, ?>> T getConnection(Class<T> type) {
        return type.cast(
                type.equals(StatefulRedisPubSubConnection.class)
                        ? ring.connectPubSub(codec)
                        : ring.connect(codec, traits));
    }

    @Override
    public <T extends StatefulConnection<?, ?>> CompletionStage<T> getConnectionAsync(Class<T> type) {
        return CompletableFuture.supplyAsync(() -> getConnection(type), Runnable::run);
    }
}
