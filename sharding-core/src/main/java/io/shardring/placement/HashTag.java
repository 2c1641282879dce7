package io.shardring.placement;

import com.dynatrace.hash4j.hashing.Hasher64;
import io.shardring.resp.Bytes;

/** Redis Cluster's rule: the text between the first opening brace and the next closing one, unless that is empty. */
public final class HashTag {
    private HashTag() {}

    /** The key's hash tag, or all of it if it has none. Keys with equal tags are on one node in every layout. */
    public static Bytes of(Bytes key) {
        long range = range(key.data(), key.from(), key.to());
        return new Bytes(key.data(), (int) (range >>> 32), (int) range);
    }

    static long hash(Hasher64 hasher, byte[] key, int from, int to) {
        long range = range(key, from, to);
        int start = (int) (range >>> 32);
        return hasher.hashBytesToLong(key, start, (int) range - start);
    }

    /** Both ends in one number, so that a lookup allocates nothing. */
    private static long range(byte[] key, int from, int to) {
        int open = find(key, from, to, '{');
        int close = find(key, open + 1, to, '}');
        return close < to && close > open + 1 ? (long) (open + 1) << 32 | close : (long) from << 32 | to;
    }

    private static int find(byte[] key, int from, int to, char wanted) {
        int at = from;
        while (at < to && key[at] != wanted) {
            at++;
        }
        return at;
    }
}
