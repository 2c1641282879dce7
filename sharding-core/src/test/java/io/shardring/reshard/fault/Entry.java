package io.shardring.reshard.fault;

/**
 * What an ideal Redis holds under one key.
 *
 * @param value null if the key does not exist
 * @param deadline in milliseconds since 1970, or what {@code PEXPIRETIME} answers in place of one
 */
record Entry(Long value, long deadline) {
    static final long NEVER = -1;
    static final Entry ABSENT = new Entry(null, -2);

    boolean exists() {
        return value != null;
    }

    boolean isExpiredAt(long millis) {
        return deadline > 0 && deadline < millis;
    }
}
