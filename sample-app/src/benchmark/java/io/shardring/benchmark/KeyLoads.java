package io.shardring.benchmark;

import static io.shardring.benchmark.Load.check;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import org.springframework.data.redis.core.ReactiveValueOperations;

/** Reads and writes of plain values, which every sharding tool can do. */
final class KeyLoads {
    private static final int KEYS = 10_000;
    private static final int BATCH_KEYS = 100;
    private static final int BATCH_THREADS = 8;
    private static final int IN_FLIGHT = 256;

    private KeyLoads() {}

    static Load mixed(Store store, int threads) {
        Dataset data = write(store);
        return new ThreadLoad(threads, 1, thread -> {
            int i = data.randomIndex();
            if (isWrite()) {
                store.set(data.keys().get(i), data.values().get(i));
            } else {
                check(data.values().get(i), store.get(data.keys().get(i)));
            }
        });
    }

    static Load batches(Store store, BiFunction<Store, List<String>, List<?>> read) {
        Dataset data = write(store);
        return new ThreadLoad(BATCH_THREADS, BATCH_KEYS, thread -> {
            Dataset batch = data.randomSlice(BATCH_KEYS);
            check(batch.values(), read.apply(store, batch.keys()));
        });
    }

    static Load reactive(TemplateStore store) {
        Dataset data = write(store);
        ReactiveValueOperations<String, String> redis = store.reactive().opsForValue();
        return new ReactiveLoad(IN_FLIGHT, () -> {
            int i = data.randomIndex();
            String key = data.keys().get(i);
            String value = data.values().get(i);
            return isWrite()
                    ? redis.set(key, value)
                    : redis.get(key).defaultIfEmpty("no value").doOnNext(reply -> check(value, reply));
        });
    }

    private static Dataset write(Store store) {
        return Dataset.write(store, KEYS, i -> "user:" + i);
    }

    private static boolean isWrite() {
        return ThreadLocalRandom.current().nextInt(10) == 0;
    }
}
