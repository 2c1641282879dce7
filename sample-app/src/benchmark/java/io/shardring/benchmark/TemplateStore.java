package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.Shardring;
import io.shardring.spring.ShardringConnectionFactory;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisStringCommands;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Calls through Spring's templates, whatever is behind them. */
record TemplateStore(StringRedisTemplate redis, ReactiveStringRedisTemplate reactive, Runnable shutdown)
        implements Store {

    /** Only for Shardring's own store. */
    Shardring ring() {
        return ((ShardringConnectionFactory) redis.getRequiredConnectionFactory()).getShardring();
    }

    @Override
    public @Nullable String get(String key) {
        return redis.opsForValue().get(key);
    }

    @Override
    public void set(String key, String value) {
        redis.opsForValue().set(key, value);
    }

    @Override
    public List<?> multiGet(List<String> keys) {
        return redis.opsForValue().multiGet(keys);
    }

    @Override
    public List<?> pipelineGet(List<String> keys) {
        return pipelined(connection -> keys.forEach(key -> connection.get(key.getBytes(UTF_8))));
    }

    @Override
    public void pipelineSet(Map<String, String> entries) {
        pipelined(connection ->
                entries.forEach((key, value) -> connection.set(key.getBytes(UTF_8), value.getBytes(UTF_8))));
    }

    @SuppressWarnings("NullAway") // Spring requires a pipeline's callback to return null.
    private List<?> pipelined(Consumer<RedisStringCommands> commands) {
        return redis.executePipelined((RedisCallback<?>) connection -> {
            commands.accept(connection.stringCommands());
            return null;
        });
    }

    @Override
    public void close() {
        shutdown.run();
    }
}
