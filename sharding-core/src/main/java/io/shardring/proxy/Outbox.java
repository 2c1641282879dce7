package io.shardring.proxy;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.shardring.node.Loop;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Writes one client's replies in the order of its requests, and bounds how many can be due. It belongs to the event loop. */
final class Outbox {
    private static final int MAX_DUE = 1024;
    private static final int MAX_DUE_REQUEST_BYTES = 1 << 20;
    private static final int MAX_WRITE = 256 * 1024;

    /** About what Netty's objects take for a write that waits. It is far more than a small reply. */
    private static final int WRITE_OVERHEAD = 320;

    private final Connection connection;
    private final Channel channel;
    private final Loop loop;
    private final long limit;
    private final Queue<Slot> due = new ArrayDeque<>();
    private final List<Reply> ready = new ArrayList<>();
    private final Runnable flush = this::flush;
    private boolean flushPending;
    private long requestBytes;
    private long backlog;

    /**
     * The size of the larger recent replies. A node's replies cannot be held back, so this decides how many may be asked
     * for. It starts high, because nothing is known then.
     */
    private long replySize = 512 * 1024;

    /** The place of one reply. */
    static class Slot {
        private final int requestBytes;
        private @Nullable Reply reply;
        private boolean filled;

        Slot(int requestBytes) {
            this.requestBytes = requestBytes;
        }

        final boolean isFilled() {
            return filled;
        }
    }

    Outbox(Connection connection, Channel channel, Loop loop, long limit) {
        this.connection = connection;
        this.channel = channel;
        this.loop = loop;
        this.limit = limit;
    }

    /** Many clients read nothing until they have written their whole pipeline, so the backlog may grow large first. */
    boolean isBackedUp() {
        return backlog > limit / 2;
    }

    boolean hasRoom() {
        return !isBackedUp()
                && requestBytes < MAX_DUE_REQUEST_BYTES
                && due.size() < MAX_DUE
                && due.size() * replySize <= limit / 8;
    }

    /** How many replies are due. */
    int waiting() {
        return due.size();
    }

    boolean isEmpty() {
        return due.isEmpty() && backlog == 0;
    }

    /** The bytes that have come for the client, and that its socket has not taken. */
    long backlog() {
        return backlog;
    }

    /** The memory of the backlog, and of the requests that have no reply yet. */
    long held() {
        return backlog + requestBytes;
    }

    void reserve(Slot slot) {
        due.add(slot);
        requestBytes += slot.requestBytes;
    }

    /** Only the first outcome counts. Null writes nothing. */
    void fill(Slot slot, @Nullable Reply reply) {
        if (slot.filled) {
            return;
        }
        slot.filled = true;
        slot.reply = reply != null && admit(reply) ? reply : null;
        while (!due.isEmpty() && due.element().filled) {
            Slot first = due.remove();
            requestBytes -= first.requestBytes;
            if (first.reply != null) {
                ready.add(first.reply);
            }
        }
        flushSoon();
    }

    /** Writes it after the replies that are due. */
    void append(Reply reply) {
        Slot slot = new Slot(0);
        reserve(slot);
        fill(slot, reply);
    }

    /** Writes it before the replies that are still due. Nothing slows messages down, so too many end the connection. */
    void push(Reply reply) {
        if (backlog > limit) {
            connection.drop("it leaves more than " + limit + " bytes of messages unread");
        }
        if (admit(reply)) {
            ready.add(reply);
            flushSoon();
        }
    }

    /** What has been asked for is kept even past the limit: the client may be reading as fast as its network allows. */
    private boolean admit(Reply reply) {
        backlog += reply.frame().length();
        replySize = Math.max(reply.frame().length(), replySize - replySize / 8);
        return channel.isOpen();
    }

    private void flushSoon() {
        if (!flushPending) {
            flushPending = true;
            loop.flushSoon(flush);
        }
    }

    private void flush() {
        flushPending = false;
        for (int first = 0, next = 0; first < ready.size() && channel.isOpen(); first = next) {
            int bytes = 0;
            while (next < ready.size() && bytes < MAX_WRITE) {
                bytes += ready.get(next++).frame().length();
            }
            write(first, next, bytes);
        }
        ready.clear();
        connection.pump();
    }

    private void write(int first, int end, int bytes) {
        ByteBuf out = channel.alloc().ioBuffer(bytes);
        for (int i = first; i < end; i++) {
            Bytes frame = ready.get(i).frame();
            out.writeBytes(frame.data(), frame.from(), frame.length());
        }
        ChannelFuture written = channel.writeAndFlush(out);
        if (written.isSuccess()) {
            backlog -= bytes;
            return;
        }
        backlog += WRITE_OVERHEAD;
        written.addListener(done -> {
            backlog -= bytes + WRITE_OVERHEAD;
            if (done.isSuccess()) {
                flushSoon();
            } else {
                channel.close();
            }
        });
    }
}
