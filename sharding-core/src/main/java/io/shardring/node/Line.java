package io.shardring.node;

import io.shardring.error.NodeUnavailableException;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A batching connection to one node that dials again when it breaks.
 *
 * <p>While a batch is in flight to a near node, later requests wait and go together as the next one: system calls and
 * wake-ups are the cost, and this shares them. To a far node that wait would add a round trip, so nothing is held.
 *
 * <p>Requests wait during the first attempt to connect, and the first after a break. Once an attempt has failed, or
 * the node has been silent for the timeout, the line is down and fails them at once until it is back.
 */
public final class Line implements Caller {
    /** The longest wait between two attempts to connect. */
    static final Duration BACK_OFF = Duration.ofSeconds(1);

    private static final long NEAR_NANOS = 150_000;

    private static final long HEARTBEAT_TICKS = Loop.ticks(Duration.ofSeconds(2));
    private static final Request PING = Request.of("PING");

    private final String node;
    private final Loop loop;
    private final Duration timeout;
    private final long maxBackOffTicks;
    private final Supplier<CompletableFuture<Link>> dial;
    private final Listener listener;
    private final Queue<Exchange> unsent = new ArrayDeque<>();
    private final Runnable flush = this::flush;

    private @Nullable Link link;
    private volatile @Nullable String downReason;
    private volatile long downSince;
    private volatile boolean holding;
    private boolean flushPending;
    private boolean dialling;
    private boolean closed;
    private volatile long connections;
    private long readAt;
    private long backOffTicks;
    private long quietTicks;
    private volatile long writtenAt;
    private volatile long silentTicks;
    private long shortestTrip = Long.MAX_VALUE;

    /** Hears of changes. */
    public interface Listener {
        /** A new connection is ready. */
        void connected(boolean wasDown);

        default void wentDown(String reason) {}

        /** One batch has been written. */
        default void flushed() {}
    }

    Line(
            String node,
            Loop loop,
            Duration timeout,
            Duration backOff,
            Supplier<CompletableFuture<Link>> dial,
            Listener listener) {
        this.node = node;
        this.loop = loop;
        this.timeout = timeout;
        maxBackOffTicks = Loop.ticks(backOff);
        this.dial = dial;
        this.listener = listener;
    }

    /** Why the line is down, or null. For any thread. */
    public @Nullable String downReason() {
        return downReason;
    }

    /** For how long the line has been down. For any thread. */
    public Duration downFor() {
        return downReason == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - downSince);
    }

    /** For how long it has sent nothing while it owed a reply or a connection. For any thread. */
    public Duration silentFor() {
        return Loop.TICK.multipliedBy(silentTicks);
    }

    /** How many requests wait to be written or answered. */
    int waiting() {
        return unsent.size() + (link == null ? 0 : link.owed());
    }

    /** Orders lines by how long they have owed a reply. For any thread. */
    public static Comparator<Line> byLag() {
        long now = System.nanoTime();
        return Comparator.<Line>comparingLong(line -> line.silentTicks)
                .thenComparingLong(line -> line.writtenAt == 0 ? 0 : now - line.writtenAt);
    }

    /** Whether a reply is due that will wake the loop, with nothing to be written before it. For any thread. */
    public boolean isHolding() {
        return holding;
    }

    public void send(Exchange exchange) {
        String reason = downReason;
        if (reason != null) {
            exchange.fail(new NodeUnavailableException(node, reason, false, null));
            return;
        }
        unsent.add(exchange);
        flushSoon();
    }

    @Override
    public CompletableFuture<Reply> call(Request request) {
        Step step = new Step(request, false);
        send(step);
        return step;
    }

    /** Takes back, in order, the routed exchanges that have not been written. */
    public List<Exchange> recall() {
        List<Exchange> routed = unsent.stream().filter(Exchange::isRouted).toList();
        unsent.removeIf(Exchange::isRouted);
        return routed;
    }

    /** When the replies that are being passed on came. The clock is read once for all of them. */
    public long readAt() {
        return readAt;
    }

    public boolean isConnected() {
        return link != null;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Whether the round trip is so short that waiting for it costs less than the system calls that it saves. */
    public boolean isNear() {
        return shortestTrip < NEAR_NANOS;
    }

    /** How many connections it has made. If this has changed, the server may have too. For any thread. */
    public long connections() {
        return connections;
    }

    /** Whether the connection with this number is still open. */
    public boolean isStill(long connection) {
        return connections == connection && link != null && link.isOpen();
    }

    /** Closes the connection once what has been written is answered, so that those calls know their outcome. */
    public void dropWhenIdle(String reason) {
        Link current = link;
        if (current != null) {
            current.call(Request.NOTHING).thenRun(() -> current.close(reason));
        }
    }

    /** Closes the connection, so that a new one is made. */
    public void drop(String reason) {
        if (link != null) {
            link.close(reason);
        }
    }

    private void flushSoon() {
        if (!flushPending && !holding) {
            flushPending = true;
            loop.flushSoon(flush);
        }
    }

    private void flush() {
        flushPending = false;
        Link current = link;
        if (current == null) {
            if (downReason == null) {
                connect();
            }
            return;
        }
        while (!unsent.isEmpty() && current.isOpen() && current.hasRoom()) {
            if (current.isIdle()) {
                writtenAt = System.nanoTime();
            }
            current.write(unsent);
            listener.flushed();
            quietTicks = 0;
        }
        holding = isNear() && current.isOpen() && !current.isIdle();
    }

    private void ready() {
        if (writtenAt != 0 && link != null && link.isIdle()) {
            shortestTrip = Math.min(shortestTrip, System.nanoTime() - writtenAt);
            writtenAt = 0;
        }
        stopHolding();
    }

    private void stopHolding() {
        // Callers that saw the line holding did not wake the loop. Asking for a flush does.
        holding = false;
        flushSoon();
    }

    /** Starts to connect, unless the line is connected or already trying. */
    public void connect() {
        if (link != null || dialling || closed) {
            return;
        }
        dialling = true;
        dial.get().whenComplete((opened, failure) -> {
            dialling = false;
            quietTicks = 0;
            if (failure != null) {
                goDown(Dialer.reason(failure));
            } else if (closed) {
                opened.close("Shardring is closed");
            } else {
                use(opened);
            }
        });
    }

    private void use(Link opened) {
        boolean wasDown = downReason != null;
        link = opened;
        connections = connections() + 1;
        downReason = null;
        backOffTicks = 0;
        shortestTrip = Long.MAX_VALUE;
        opened.onReady(this::ready);
        opened.onRead(() -> readAt = System.nanoTime());
        opened.closed().thenRun(() -> {
            link = null;
            stopHolding();
        });
        flushSoon();
        listener.connected(wasDown);
    }

    private void goDown(String reason) {
        boolean wasUp = downReason == null;
        if (wasUp) {
            downSince = System.nanoTime();
        }
        downReason = reason;
        backOffTicks = Math.min(2 * backOffTicks + 1, maxBackOffTicks);
        drop(reason);
        Exchange exchange;
        while ((exchange = unsent.poll()) != null) {
            exchange.fail(new NodeUnavailableException(node, reason, false, null));
        }
        if (wasUp && !closed) {
            listener.wentDown(reason);
        }
    }

    /** Notices silence, and dials again when it is time. Call it every {@link Loop#TICK}. */
    public void tick() {
        quietTicks++;
        // Calls that have timed out no longer count against their bound, so they must not pile up for a slow node.
        while (!unsent.isEmpty() && unsent.element().isAbandoned()) {
            unsent.remove().begin();
        }
        silentTicks = link == null ? quietTicks : link.tick();
        if (link == null) {
            if (quietTicks >= backOffTicks) {
                connect();
            }
        } else if (silentTicks > Loop.ticks(timeout)) {
            goDown("it sent nothing for " + timeout.toMillis() + " ms");
        } else if (quietTicks > HEARTBEAT_TICKS && link.isIdle()) {
            call(PING);
        }
    }

    public void close(String reason) {
        closed = true;
        goDown(reason);
    }
}
