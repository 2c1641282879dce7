package io.shardring.benchmark;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The keys that a reshard starts with. They are computed, so that they take no room in the measured heap. */
record ReshardData(int size) {
    private static final int BATCH = 2_000;

    static String key(int index) {
        return "key:" + index;
    }

    static String value(int index, int version) {
        return Dataset.padded(key(index) + "/" + version, Dataset.VALUE_BYTES);
    }

    /** Gives the writer version 0 of every key, in batches. */
    void write(Consumer<Map<String, String>> writer) {
        inBatches(batch -> writer.accept(batch.stream().collect(Collectors.toMap(ReshardData::key, i -> value(i, 0)))));
    }

    void check(Store store, IntUnaryOperator versionAt) {
        inBatches(batch -> {
            List<?> found = store.multiGet(batch.stream().map(ReshardData::key).toList());
            if (!found.equals(
                    batch.stream().map(i -> value(i, versionAt.applyAsInt(i))).toList())) {
                throw new BenchmarkException("A value from " + key(batch.get(0)) + " on is wrong after the move.");
            }
        });
    }

    void checkCount(long stored) {
        if (stored != size) {
            throw new BenchmarkException("The nodes hold " + stored + " keys after the move, not " + size + ".");
        }
    }

    private void inBatches(Consumer<List<Integer>> work) {
        for (int from = 0; from < size; from += BATCH) {
            work.accept(
                    IntStream.range(from, Math.min(size, from + BATCH)).boxed().toList());
        }
    }
}
