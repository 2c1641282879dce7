package io.shardring.proxy;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.shardring.resp.MalformedRequestException;
import io.shardring.resp.Reply;
import io.shardring.resp.RequestReader;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * One client's socket. It hands requests to the conversation as long as the outbox has room for their replies, and
 * otherwise stops reading, so that the client's own writes block. It belongs to the event loop.
 */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final System.Logger LOG = System.getLogger(Connection.class.getName());

    /** It reads on this far while it waits, so that it notices a client that leaves. */
    private static final int READ_AHEAD = 256 * 1024;

    private final Clients clients;
    private final Channel channel;
    private final long id;
    private final long opened = System.nanoTime();
    private final RequestReader reader = new RequestReader();
    private final Outbox outbox;
    private final Conversation conversation;
    private long held;
    private boolean inputEnded;
    private boolean finishing;
    private boolean pumping;

    Connection(Clients clients, Channel channel, long id) {
        this.clients = clients;
        this.channel = channel;
        this.id = id;
        outbox = new Outbox(this, channel, clients.ring().loop(), clients.backlogLimit());
        conversation = new Conversation(clients, this, outbox);
        channel.closeFuture().addListener(closed -> release());
    }

    long id() {
        return id;
    }

    long held() {
        return held;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            if (!finishing) {
                reader.append(bytes);
            }
        } finally {
            bytes.release();
        }
        pump();
    }

    /** Goes on with the requests that have come, as far as it can. Call it whenever a reason to wait may have passed. */
    void pump() {
        if (pumping) {
            return;
        }
        pumping = true;
        boolean starved = false;
        try {
            while (!finishing && !starved && conversation.catchUp() && outbox.hasRoom()) {
                starved = !conversation.read(reader);
            }
        } catch (MalformedRequestException e) {
            quit(Reply.error("ERR " + e.getMessage()));
        } finally {
            pumping = false;
        }
        // A client that has left must not take an element that it will never read.
        if (inputEnded && conversation.isBlocked()) {
            channel.close();
        } else if ((finishing || (inputEnded && starved)) && outbox.isEmpty()) {
            channel.close();
        }
        channel.config().setAutoRead(starved || finishing || reader.buffered() < READ_AHEAD);
        account();
    }

    void account() {
        long before = held;
        held = channel.isOpen() ? reader.capacity() + outbox.backlog() + conversation.held() : 0;
        clients.charge(held - before);
    }

    /** Closes the connection after the replies that are due, and then this one. */
    void quit(Reply last) {
        outbox.append(last);
        finishing = true;
    }

    /** Reads no more requests, and closes once those that do not block have been answered. */
    CompletableFuture<Boolean> finish() {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        channel.closeFuture().addListener(ignored -> closed.complete(true));
        finishing = true;
        conversation.close();
        pump();
        return closed;
    }

    /** Closes the connection now. */
    void drop(String reason) {
        if (channel.isOpen()) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The port closes the connection from " + RedisProxy.text(channel.remoteAddress()) + ": " + reason
                            + ".");
            finishing = true;
            // From the front of the pipeline, because TLS would first wait for the client to read.
            channel.pipeline().firstContext().close();
        }
    }

    private void release() {
        finishing = true;
        reader.clear();
        conversation.close();
        account();
    }

    /** A line of {@code CLIENT LIST}. */
    String describe() {
        return "id=%d addr=%s laddr=%s age=%d %s qbuf=%d qbuf-free=%d oll=%d omem=%d tot-mem=%d\n"
                .formatted(
                        id,
                        RedisProxy.text(channel.remoteAddress()),
                        RedisProxy.text(channel.localAddress()),
                        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - opened),
                        conversation.describe(),
                        reader.buffered(),
                        reader.capacity() - reader.buffered(),
                        outbox.waiting(),
                        outbox.backlog(),
                        held);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            pump();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        boolean clientsOwn = cause instanceof IOException || cause.getCause() instanceof IOException;
        LOG.log(
                clientsOwn ? System.Logger.Level.DEBUG : System.Logger.Level.ERROR,
                "A connection to the port failed",
                cause);
        channel.close();
    }
}
