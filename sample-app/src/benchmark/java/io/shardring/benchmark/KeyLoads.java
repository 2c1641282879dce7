package io.shardring.benchmark;

import static io.shardring.benchmark.Load.check;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import org.springframework.data.redis.core.ReactiveValueOperations;

/** Reads and writes of plain values, which every sharding tool can do. */
final class KeyLoads {
    private static final int KEYS = 10_000;
    private static final int SIZED_THREADS = 16;
    private static final int MOST_BYTES = 30_000_000;
    private static final int IN_FLIGHT = 256;

    private KeyLoads() {}

    static ThreadLoad mixed(Store store, int threads) {
        return mixed(store, write(store), threads);
    }

    static Load sized(Store store, int valueBytes) {
        int keys = Math.min(KEYS, MOST_BYTES / valueBytes);
        return mixed(store, Dataset.write(store, keys, i -> "size:" + i, valueBytes), SIZED_THREADS);
    }

    private static ThreadLoad mixed(Store store, Dataset data, int threads) {
        return new ThreadLoad(threads, 1, thread -> getOrSet(store, data, data.randomIndex()));
    }

    /** Close to Zipf's law: a key's share falls as one over its rank. */
    static Load skewed(Store store, int threads) {
        Dataset data = write(store);
        return new ThreadLoad(threads, 1, thread -> {
            int rank = (int) Math.pow(KEYS, ThreadLocalRandom.current().nextDouble());
            getOrSet(store, data, rank - 1);
        });
    }

    static void getOrSet(Store store, Dataset data, int index) {
        if (isWrite()) {
            store.set(data.keys().get(index), data.values().get(index));
        } else {
            check(data.values().get(index), store.get(data.keys().get(index)));
        }
    }

    static Load batches(Store store, int threads, int keys, BiFunction<Store, List<String>, List<?>> read) {
        Dataset data = write(store);
        return new ThreadLoad(threads, keys, thread -> {
            Dataset batch = data.randomSlice(keys);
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

    static Dataset write(Store store) {
        return Dataset.write(store, KEYS, i -> "user:" + i);
    }

    static boolean isWrite() {
        return ThreadLocalRandom.current().nextInt(10) == 0;
    }
}
