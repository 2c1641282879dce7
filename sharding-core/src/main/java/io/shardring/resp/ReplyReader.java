package io.shardring.resp;

import org.jspecify.annotations.Nullable;

/** Cuts a node's bytes into whole replies. Each byte is looked at once, and nesting takes no memory. */
public final class ReplyReader extends FrameReader {
    private long elementsLeft = 1;

    /** Room for a body of known length; else double, so that a long array is not copied again at every read. */
    @Override
    long wanted(int unfinished) {
        return elementsLeft == 0 ? next - start : Math.max(next - start, 2L * unfinished);
    }

    @Override
    byte[] allocate(int length) {
        return SpareArrays.take(length);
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
        elementsLeft = 1;
        Reply reply = new Reply(cut());
        if (reply.isRecyclable()) {
            moveTo(new byte[buffered()]);
        }
        return reply;
    }
}
