package io.shardring.benchmark;

import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/** Pool settings for the peers. */
final class Pools {
    private static final int MORE_THAN_ANY_THREAD_COUNT = 256;

    private Pools() {}

    /** No caller waits for a connection, and none is tested or closed between calls. */
    static <T> GenericObjectPoolConfig<T> roomy() {
        GenericObjectPoolConfig<T> pool = new GenericObjectPoolConfig<>();
        pool.setMaxTotal(MORE_THAN_ANY_THREAD_COUNT);
        pool.setMaxIdle(MORE_THAN_ANY_THREAD_COUNT);
        pool.setJmxEnabled(false);
        return pool;
    }
}
