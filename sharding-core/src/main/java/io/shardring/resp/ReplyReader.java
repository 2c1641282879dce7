package io.shardring.resp;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's bytes into whole replies. Each byte is looked at once, and nesting takes no memory. Replies share
 * the reader's arrays, so it only ever appends to one. For one thread.
 */
public final class ReplyReader {
    private static final byte[] EMPTY = {};

    private byte[] data = EMPTY;
    private int start;
    private int end;

    /** The next element's position. It is beyond the end while a string's body is still arriving. */
    private int next;

    private long elementsLeft = 1;

    public void append(ByteBuf bytes) {
        int count = bytes.readableBytes();
        if (count > data.length - end) {
            int unfinished = end - start;
            // Room for a body of known length; else double, so that a long array is not copied again at every read.
            long wanted = elementsLeft == 0 ? next - start : Math.max(next - start, 2L * unfinished);
            int capacity = Math.max(Math.addExact(unfinished, count), (int) Math.min(wanted, Integer.MAX_VALUE - 8));
            byte[] larger = new byte[capacity];
            System.arraycopy(data, start, larger, 0, unfinished);
            data = larger;
            next -= start;
            end = unfinished;
            start = 0;
        }
        bytes.readBytes(data, end, count);
        end += count;
    }

    /** The next reply, or null until all of it has come. */
    public @Nullable Reply poll() {
        while (elementsLeft > 0 && next < end) {
            int lineEnd = Resp.lineEnd(data, next, end);
            if (lineEnd < 0) {
                return null;
            }
            elementsLeft += Resp.children(data, next) - 1;
            next = Math.addExact(lineEnd, Resp.bodyLength(data, next));
        }
        if (elementsLeft > 0 || next > end) {
            return null;
        }
        Reply reply = new Reply(new Bytes(data, start, next));
        elementsLeft = 1;
        start = next;
        if (start == end) {
            data = EMPTY;
            start = 0;
            next = 0;
            end = 0;
        }
        return reply;
    }
}
