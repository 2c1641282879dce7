package io.shardring.resp;

import io.netty.buffer.ByteBuf;

/** Collects a connection's bytes, to be cut into frames. Those share its arrays, so it only ever appends to one. For one thread. */
abstract class FrameReader {
    private static final byte[] EMPTY = {};

    byte[] data = EMPTY;

    /** Where the unfinished frame starts. */
    int start;

    int end;

    /** The next element's position. It is beyond the end while a string's body is still arriving. */
    int next;

    /** How much room to make for the unfinished frame, if more is needed. */
    abstract long wanted(int unfinished);

    public final void append(ByteBuf bytes) {
        int count = bytes.readableBytes();
        if (count > data.length - end) {
            int unfinished = buffered();
            moveTo(allocate(Math.max(
                    Math.addExact(unfinished, count), (int) Math.min(wanted(unfinished), Integer.MAX_VALUE - 8))));
        }
        bytes.readBytes(data, end, count);
        end += count;
    }

    byte[] allocate(int length) {
        return new byte[length];
    }

    /** Goes on in another array, and leaves this one to the frames that have been cut from it. */
    final void moveTo(byte[] other) {
        System.arraycopy(data, start, other, 0, buffered());
        data = other;
        next -= start;
        end -= start;
        start = 0;
    }

    /** Takes the frame that ends at the next position. */
    final Bytes cut() {
        Bytes frame = new Bytes(data, start, next);
        start = next;
        if (start == end) {
            clear();
        }
        return frame;
    }

    /** Drops all that has not been cut. */
    public final void clear() {
        data = EMPTY;
        start = 0;
        next = 0;
        end = 0;
    }

    /** How many bytes have not been cut yet. */
    public final int buffered() {
        return end - start;
    }

    /** The memory that it holds. */
    public final int capacity() {
        return data.length;
    }
}
