package io.shardring.node;

import io.lettuce.core.protocol.CommandEncoder;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.shardring.error.NodeUnavailableException;
import io.shardring.resp.Bytes;
import io.shardring.resp.Protocol;
import io.shardring.resp.Reply;
import io.shardring.resp.ReplyReader;
import io.shardring.resp.Request;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One open socket to a node, after Lettuce has done TLS and the login. It pairs replies with requests in order.
 *
 * <p>It never resends. When it closes, whatever was written and not answered fails as "outcome unknown". No caller's
 * code can put it out of step, because a reply is cut from the stream before anyone decodes it.
 */
public final class Link extends ChannelInboundHandlerAdapter implements Caller {
    /** Each write copies about this much at most, so that a long queue does not double in memory. */
    private static final int MAX_WRITE = 256 * 1024;

    private static final int MIN_REQUEST = 128;

    private final String node;
    private final Queue<Exchange> inFlight = new ArrayDeque<>();
    private final ReplyReader reader = new ReplyReader();
    private final CompletableFuture<String> closed = new CompletableFuture<>();
    private final ChannelHandlerContext context;
    private Runnable onReady = () -> {};
    private Runnable onRead = () -> {};
    private Predicate<Reply> unasked = Reply::isPush;
    private long silentTicks;

    /** The mean size in the last write, so that the next one's buffer seldom has to grow. */
    private int requestBytes = MIN_REQUEST;

    /** The version in which the next command would be answered. Null on a server that cannot change it. */
    private @Nullable Protocol protocol;

    Link(String node, Channel channel, boolean resp3) {
        protocol = resp3 ? Protocol.RESP3 : null;
        this.node = node;
        // In front of Lettuce's handlers, which see no bytes from here on.
        channel.pipeline()
                .addBefore(channel.pipeline().context(CommandEncoder.class).name(), null, this);
        context = channel.pipeline().context(this);
    }

    /** Called when everything written has been answered, or when a full socket has room again. */
    void onReady(Runnable listener) {
        onReady = listener;
    }

    /** Called when bytes have come, before their replies are passed on. */
    void onRead(Runnable listener) {
        onRead = listener;
    }

    /** Offers each reply to the listener first, which returns true for a message that answers no request. */
    void onUnasked(Predicate<Reply> listener) {
        unasked = listener;
    }

    /** Completes with the reason, after the exchanges in flight have failed. */
    public CompletableFuture<String> closed() {
        return closed;
    }

    public boolean isOpen() {
        return context.channel().isActive() && !closed.isDone();
    }

    public boolean isIdle() {
        return inFlight.isEmpty();
    }

    int owed() {
        return inFlight.size();
    }

    boolean hasRoom() {
        return context.channel().isWritable();
    }

    /** Writes one request now. */
    @Override
    public CompletableFuture<Reply> call(Request request) {
        Step step = new Step(request, false);
        send(step);
        return step;
    }

    /** Closes the connection if the work fails, or is not done in time. */
    public <T> CompletableFuture<T> within(Duration limit, CompletableFuture<T> work) {
        Future<?> timer = context.executor()
                .schedule(
                        () -> close("it sent nothing for " + limit.toMillis() + " ms"),
                        limit.toNanos(),
                        TimeUnit.NANOSECONDS);
        return work.whenComplete((ignored, failure) -> {
            timer.cancel(false);
            if (failure != null) {
                close("its work failed");
            }
        });
    }

    /** Writes one exchange now. */
    public void send(Exchange exchange) {
        if (isOpen()) {
            write(new ArrayDeque<>(List.of(exchange)));
        } else {
            exchange.fail(new NodeUnavailableException(node, closed.getNow("the connection closed"), false, null));
        }
    }

    /** Takes exchanges from the queue, and writes them with one system call. */
    void write(Queue<Exchange> queue) {
        ByteBuf out = context.alloc().ioBuffer((int) Math.min(MAX_WRITE, (long) queue.size() * requestBytes));
        int owedBefore = owed();
        Exchange exchange;
        while (out.writerIndex() < MAX_WRITE && (exchange = queue.poll()) != null) {
            Request request = exchange.begin();
            if (request != null) {
                if (protocol != null && protocol != request.protocol() && request.commands() > 0) {
                    changeProtocol(out, request.protocol());
                }
                write(out, exchange, request);
            }
        }
        requestBytes = Math.max(MIN_REQUEST, out.writerIndex() / Math.max(1, owed() - owedBefore));
        context.writeAndFlush(out, context.voidPromise());
        answerSequences();
    }

    private void write(ByteBuf out, Exchange exchange, Request request) {
        Bytes frame = request.frame();
        out.writeBytes(frame.data(), frame.from(), frame.length());
        inFlight.add(request.isSequence() ? new Sequence(exchange, request.commands()) : exchange);
    }

    /**
     * Neither version's replies can be made from the other's without a rule for each command. So the node is asked for
     * the one that the caller wants, on the same connection, which keeps the order of commands and the fence as they are.
     */
    private void changeProtocol(ByteBuf out, Protocol wanted) {
        protocol = wanted;
        Request hello = Request.of("HELLO", wanted.version());
        Step step = new Step(hello, false);
        step.thenAccept(reply -> {
            if (reply.isError()) {
                close("it would not change the protocol (" + reply.text() + ")");
            }
        });
        write(out, step, hello);
    }

    @Override
    public void channelRead(ChannelHandlerContext ignored, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            reader.append(bytes);
        } finally {
            bytes.release();
        }
        silentTicks = 0;
        onRead.run();
        Reply reply;
        while (!closed.isDone() && (reply = reader.poll()) != null) {
            if (!unasked.test(reply)) {
                answer(reply);
            }
        }
        if (inFlight.isEmpty()) {
            onReady.run();
        }
    }

    private void answer(Reply reply) {
        if (inFlight.isEmpty()) {
            close("it sent a reply that nothing asked for");
        } else if (inFlight.peek() instanceof Sequence sequence) {
            sequence.replies.add(reply);
        } else {
            inFlight.remove().answer(reply);
        }
        answerSequences();
    }

    private void answerSequences() {
        while (inFlight.peek() instanceof Sequence sequence && sequence.replies.size() == sequence.expected) {
            inFlight.remove().answer(Reply.array(sequence.replies));
        }
    }

    /** Counts a tick, and returns for how many the node has sent nothing while it owed a reply. */
    long tick() {
        silentTicks = inFlight.isEmpty() ? 0 : silentTicks + 1;
        return silentTicks;
    }

    /** Tells the server that nothing more will come. It then drops a blocked command, and closes its end. */
    public void hangUp() {
        ((DuplexChannel) context.channel()).shutdownOutput();
    }

    public void close(String reason) {
        context.close();
        Exchange exchange;
        while ((exchange = inFlight.poll()) != null) {
            exchange.fail(new NodeUnavailableException(node, reason, true, null));
        }
        closed.complete(reason);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext ignored) {
        if (hasRoom()) {
            onReady.run();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext ignored) {
        close("the connection closed");
        context.fireChannelInactive();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext ignored, Throwable cause) {
        close("the connection broke (" + cause.getMessage() + ")");
    }

    /** Gathers the replies to commands that were sent as one. */
    private static final class Sequence implements Exchange {
        final Exchange whole;
        final int expected;
        final List<Reply> replies = new ArrayList<>();

        Sequence(Exchange whole, int expected) {
            this.whole = whole;
            this.expected = expected;
        }

        @Override
        public @Nullable Request begin() {
            return whole.begin();
        }

        @Override
        public boolean isRouted() {
            return whole.isRouted();
        }

        @Override
        public void answer(Reply reply) {
            whole.answer(reply);
        }

        @Override
        public void fail(RuntimeException failure) {
            whole.fail(failure);
        }
    }
}
