package io.shardring.benchmark;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Keys, each with a value of its own, so that a reply that belongs to another key is noticed. */
record Dataset(List<String> keys, List<String> values) {
    static final int VALUE_BYTES = 100;
    private static final int BATCH = 1_000;

    /** Makes the keys and writes them. */
    static Dataset write(Store store, int size, IntFunction<String> keyAt) {
        return write(store, size, keyAt, VALUE_BYTES);
    }

    static Dataset write(Store store, int size, IntFunction<String> keyAt, int valueBytes) {
        List<String> keys = IntStream.range(0, size).mapToObj(keyAt).toList();
        List<String> values = keys.stream().map(key -> padded(key, valueBytes)).toList();
        Map<String, String> batch = new HashMap<>();
        for (int i = 0; i < size; i++) {
            batch.put(keys.get(i), values.get(i));
            if (batch.size() == BATCH || i == size - 1) {
                store.pipelineSet(batch);
                batch.clear();
            }
        }
        return new Dataset(keys, values);
    }

    static String padded(String text, int length) {
        return text + ".".repeat(length - text.length());
    }

    int randomIndex() {
        return ThreadLocalRandom.current().nextInt(keys.size());
    }

    /** A run of neighbouring keys that starts at a multiple of its size. */
    Dataset randomSlice(int size) {
        int from = randomIndex() / size * size;
        return new Dataset(keys.subList(from, from + size), values.subList(from, from + size));
    }
}
