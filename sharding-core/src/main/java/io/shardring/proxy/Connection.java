package io.shardring.proxy;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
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

    /** Of unread replies, and of requests that wait behind them. A stranger must not use up the clients' budget. */
    private static final int BEFORE_LOGIN = 16 * 1024;

    private static final int LINGER_SECONDS = 2;

    private final Clients clients;
    private final Channel channel;
    private final long id;
    private final long opened = System.nanoTime();
    private final RequestReader reader = new RequestReader();
    private final Outbox outbox;
    private final Conversation conversation;
    private long lastRead = opened;
    private long held;
    private boolean inputEnded;
    private boolean finishing;
    private boolean pumping;
    private boolean malformed;
    private boolean lingering;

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
        lastRead = System.nanoTime();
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
            while (!starved && conversation.catchUp() && !finishing && hasRoom()) {
                starved = !conversation.read(reader);
            }
        } catch (MalformedRequestException e) {
            reject(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            // Later replies would be out of step.
            fail(e);
        } finally {
            pumping = false;
        }
        if (inputEnded && conversation.isBlocked()) {
            // A client that has left must not take an element that it will never read.
            stop();
        } else if ((finishing || (inputEnded && starved)) && outbox.isEmpty()) {
            close();
        }
        channel.config().setAutoRead(starved || finishing || reader.buffered() < readAhead());
        account();
    }

    private boolean hasRoom() {
        return outbox.hasRoom() && (conversation.isLoggedIn() || outbox.backlog() < BEFORE_LOGIN);
    }

    /** Where the wait can last, it reads further: a client may read no reply until it has written its whole pipeline. */
    private long readAhead() {
        if (!conversation.isLoggedIn()) {
            return BEFORE_LOGIN;
        }
        boolean lasting = outbox.isBackedUp() || conversation.isBlocked();
        return Math.max(READ_AHEAD, lasting ? clients.backlogLimit() / 4 : 0);
    }

    /** A client that is still writing a refused request would see a broken pipe, and never the reason. So it gets time. */
    private void close() {
        if (!malformed || inputEnded) {
            channel.close();
        } else if (!lingering) {
            lingering = true;
            ((DuplexChannel) channel).shutdownOutput();
            channel.eventLoop().schedule(() -> channel.close(), LINGER_SECONDS, TimeUnit.SECONDS);
        }
    }

    private void account() {
        long before = held;
        held = channel.isOpen() ? reader.capacity() + outbox.held() + conversation.held() : 0;
        clients.charge(held - before);
    }

    /** Closes the connection after the replies that are due, and then this one. */
    void quit(Reply last) {
        outbox.append(last);
        finishing = true;
    }

    /** Ends the connection with a protocol error. */
    void reject(String problem) {
        malformed = true;
        reader.clear();
        quit(Reply.error("ERR " + problem));
    }

    /** Reads no more requests, and closes once those that do not block have been answered. */
    CompletableFuture<Boolean> finish() {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        channel.closeFuture().addListener(ignored -> closed.complete(true));
        stop();
        pump();
        return closed;
    }

    private void stop() {
        finishing = true;
        reader.clear();
        conversation.close();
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
        stop();
        account();
    }

    /** A line of {@code CLIENT LIST}. It has every field that drivers insist on. */
    String describe() {
        return "id=%s addr=%s laddr=%s age=%s idle=%s %s qbuf=%s qbuf-free=%s argv-mem=%s obl=0 oll=%s omem=%s tot-mem=%s\n"
                .formatted(
                        id,
                        RedisProxy.text(channel.remoteAddress()),
                        RedisProxy.text(channel.localAddress()),
                        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - opened),
                        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastRead),
                        conversation.describe(),
                        reader.buffered(),
                        reader.capacity() - reader.buffered(),
                        outbox.held() - outbox.backlog(),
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
        fail(cause);
    }

    private void fail(Throwable cause) {
        boolean clientsOwn = cause instanceof IOException || cause.getCause() instanceof IOException;
        LOG.log(
                clientsOwn ? System.Logger.Level.DEBUG : System.Logger.Level.ERROR,
                "A connection to the port failed",
                cause);
        channel.close();
    }
}
