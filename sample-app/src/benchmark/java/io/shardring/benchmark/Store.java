package io.shardring.benchmark;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls that every contender can make. Any thread may use it. */
interface Store extends AutoCloseable {
    @Nullable
    String get(String key);

    void set(String key, String value);

    List<?> multiGet(List<String> keys);

    List<?> pipelineGet(List<String> keys);

    void pipelineSet(Map<String, String> entries);

    @Override
    void close();
}
