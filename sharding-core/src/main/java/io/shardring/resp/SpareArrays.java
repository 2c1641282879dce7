package io.shardring.resp;

import java.lang.ref.WeakReference;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Large arrays that can be used again, since a new one costs more than filling it does. Each garbage collection may
 * take them all. For any thread.
 */
final class SpareArrays {
    static final int LARGE = 256 << 10;

    private static final Deque<WeakReference<byte[]>> SPARE = new ConcurrentLinkedDeque<>();

    private SpareArrays() {}

    /** One of at least this length, and at most twice it, with any content. */
    static byte[] take(int length) {
        WeakReference<byte[]> spare;
        while (length >= LARGE && (spare = SPARE.poll()) != null) {
            byte[] array = spare.get();
            if (array != null && array.length >= length && array.length / 2 <= length) {
                return array;
            }
        }
        return new byte[length];
    }

    /** Takes an array that nobody will use again. */
    static void give(byte[] array) {
        SPARE.push(new WeakReference<>(array));
    }
}
