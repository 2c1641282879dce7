package io.shardring.reshard.fault;

/** Nanoseconds since 1970 that never step, and agree between this machine's processes that are given one offset. */
record Clock(long offset) {
    static final long MILLISECOND = 1_000_000;

    static Clock start() {
        return new Clock(System.currentTimeMillis() * MILLISECOND - System.nanoTime());
    }

    long now() {
        return System.nanoTime() + offset;
    }

    long millis() {
        return now() / MILLISECOND;
    }
}
