package io.shardring.benchmark;

import static io.shardring.benchmark.Load.check;

import java.util.List;
import java.util.function.Function;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** Scripts and transactions that read keys with one hash tag. The tag changes from call to call. */
final class AtomicLoads {
    private static final int THREADS = 16;
    private static final int KEYS = 10_000;
    private static final RedisScript<?> READ_ALL = RedisScript.of("""
            local values = {}
            for i, key in ipairs(KEYS) do values[i] = redis.call('GET', key) end
            return values
            """, List.class);

    private AtomicLoads() {}

    static Load script(TemplateStore store, int keysPerCall) {
        return reading(store, keysPerCall, keys -> store.redis().execute(READ_ALL, keys));
    }

    static Load transaction(TemplateStore store, int keysPerCall) {
        StringRedisTemplate redis = store.redis();
        return reading(
                store,
                keysPerCall,
                keys -> redis.execute(new SessionCallback<List<Object>>() {
                    @Override
                    public <K, V> List<Object> execute(RedisOperations<K, V> session) {
                        redis.multi();
                        keys.forEach(redis.opsForValue()::get);
                        return redis.exec();
                    }
                }));
    }

    private static Load reading(Store store, int keysPerCall, Function<List<String>, Object> read) {
        Dataset data = Dataset.write(store, KEYS, i -> "{" + i / keysPerCall + "}:" + i);
        return new ThreadLoad(THREADS, 1, thread -> {
            Dataset group = data.randomSlice(keysPerCall);
            check(group.values(), read.apply(group.keys()));
        });
    }
}
