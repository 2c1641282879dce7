package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.command.Command;
import io.shardring.command.Options;
import io.shardring.node.Caller;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A blocking command that may have to be sent again: with the time it has left, and from where its streams stood. */
final class BlockingRequest {
    private static final Bytes NEWEST = Bytes.of("$");
    private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);

    private final Command command;
    private final List<Bytes> arguments;
    private final int waitPosition;
    private final long wait;
    private final long started = System.nanoTime();
    private boolean untouched = true;

    BlockingRequest(Command command) {
        this.command = command;
        arguments = command.request().arguments(0);
        waitPosition = Options.waitPosition(command.name(), command.request());
        wait = Options.waitNanos(command);
    }

    Command command() {
        return command;
    }

    private long left() {
        return wait == Long.MAX_VALUE ? wait : wait - (System.nanoTime() - started);
    }

    /** False for a module's command, whose wait cannot be found among its arguments. */
    boolean canWaitLongerThan(long nanos) {
        return waitPosition >= 0 && left() > nanos;
    }

    /** The request to send now. The first, with no limit, is the caller's own. */
    Request next(long limit) {
        long nanos = Math.min(left(), limit);
        boolean own = untouched && limit == Long.MAX_VALUE;
        untouched = false;
        if (own || waitPosition < 0) {
            return command.request();
        }
        // Zero would mean for ever, and Redis 6.2 can round one millisecond down to it.
        long millis = nanos == Long.MAX_VALUE ? 0 : Math.max(2, nanos / MILLISECOND);
        arguments.set(
                waitPosition,
                Bytes.of(BigDecimal.valueOf(millis, Options.waitsInSeconds(command.name()) ? 3 : 0)
                        .toPlainString()));
        return Request.of(arguments).in(command.request().protocol());
    }

    /** The streams, by their number, that are read from {@code $}. */
    private List<Integer> unpinned() {
        int streams = command.name().equals("XREAD") ? command.keys().size() : 0;
        return IntStream.range(0, streams)
                .filter(i -> arguments.get(idPosition(i)).equals(NEWEST))
                .boxed()
                .toList();
    }

    private int idPosition(int stream) {
        return command.positions()[stream] + command.keys().size();
    }

    /** Asks for the last entry of each such stream. */
    Request lastIds() {
        return Request.sequence(unpinned().stream()
                .map(i -> Request.of("XREVRANGE", command.keys().get(i), "+", "-", "COUNT", 1))
                .toList());
    }

    CompletableFuture<?> pinStreams(Caller node) {
        return unpinned().isEmpty()
                ? completedFuture(true)
                : node.call(lastIds()).thenAccept(this::pinStreams);
    }

    /** Replaces each {@code $} by its id, so that an entry added between two rounds is not missed. */
    void pinStreams(Reply lastEntries) {
        Iterator<Reply> entries = lastEntries.elements().iterator();
        for (int stream : unpinned()) {
            List<Reply> last = entries.next().elements();
            arguments.set(
                    idPosition(stream),
                    last.isEmpty()
                            ? Bytes.of("0-0")
                            : last.get(0).elements().get(0).bytes());
            untouched = false;
        }
    }
}
