package io.shardring.lettuce;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisChannelWriter;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.ConnectionFacade;
import io.lettuce.core.protocol.RedisCommand;
import io.lettuce.core.resource.ClientResources;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledHeapByteBuf;
import io.shardring.error.CommandRefusedException;
import io.shardring.node.Spinner;
import io.shardring.resp.Bytes;
import io.shardring.resp.Request;
import io.shardring.routing.Router;
import io.shardring.routing.Session;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where Lettuce would write to a socket, this hands the command to a session. One for each connection. */
final class RoutingWriter implements RedisChannelWriter {
    /** An open pipeline is sent in pieces of this many commands, so that Redis works while it is being written. */
    private static final int PIPELINE_PIECE = 512;

    private final Router router;
    private final Session session;
    private final Spinner spinner;
    private final ClientResources resources;
    private final boolean blocking;
    private final @Nullable CallTracer tracer;
    private volatile boolean autoFlush = true;
    private int unflushed;

    RoutingWriter(
            Router router, Session session, ClientResources resources, boolean blocking, @Nullable CallTracer tracer) {
        this.router = router;
        this.session = session;
        spinner = router.loop().spinner();
        this.resources = tracer == null ? resources : ContextCarrier.addTo(resources);
        this.blocking = blocking;
        this.tracer = tracer;
    }

    @Override
    public <K, V, T> RedisCommand<K, V, T> write(RedisCommand<K, V, T> given) {
        RedisCommand<K, V, T> command = blocking && spinner.isOn() && given.getClass() == AsyncCommand.class
                ? new AwaitedCommand<>(given, spinner)
                : given;
        CommandReceiver<K, V, T> receiver = tracer == null
                ? new CommandReceiver<>(command, router.settings().failures())
                : TracedReceiver.start(command, router.settings(), tracer);
        try {
            if (blocking && router.isOwnThread()) {
                throw new CommandRefusedException(command.getType() + " was called from a reactive callback, and would"
                        + " wait for the thread that it runs on. Use the reactive template there, or publishOn first.");
            }
            session.submit(encode(command), receiver, autoFlush || ++unflushed % PIPELINE_PIECE == 0);
        } catch (RuntimeException e) {
            session.spoilTransaction(e);
            throw receiver.translated(e);
        }
        return receiver.forCaller();
    }

    /** On the caller's thread, so that a codec that throws fails this call alone. */
    private static Request encode(RedisCommand<?, ?, ?> command) {
        int arguments = command.getArgs() == null ? 0 : command.getArgs().count();
        ByteBuf buffer = new UnpooledHeapByteBuf(
                ByteBufAllocator.DEFAULT, arguments < 2 ? 96 : 160 + 32 * arguments, Integer.MAX_VALUE);
        command.encode(buffer);
        return Request.parse(new Bytes(buffer.array(), 0, buffer.writerIndex()));
    }

    @Override
    public <K, V> Collection<RedisCommand<K, V, ?>> write(Collection<? extends RedisCommand<K, V, ?>> commands) {
        commands.forEach(this::write);
        return List.copyOf(commands);
    }

    /** Only a hint: commands may leave before the flush. */
    @Override
    public void setAutoFlushCommands(boolean enabled) {
        autoFlush = enabled;
    }

    @Override
    public void flushCommands() {
        session.flush();
    }

    @Override
    public void close() {
        session.close();
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        close();
        return completedFuture(null);
    }

    /** Lettuce 6 requires this method. There is no buffer here to reset. */
    public void reset() {}

    @Override
    public void setConnectionFacade(ConnectionFacade facade) {}

    @Override
    public ClientResources getClientResources() {
        return resources;
    }
}
