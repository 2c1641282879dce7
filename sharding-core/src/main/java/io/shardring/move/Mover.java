package io.shardring.move;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.ring.Replicas;
import io.shardring.ring.Scan;
import io.shardring.ring.Topology;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pass over the sources, which moves every key that it finds in the wrong place. Its memory does not grow with them. */
public final class Mover {
    private static final int PAGE = 1000;
    private static final int PAGES_IN_FLIGHT_NEAR = 1;
    private static final int PAGES_IN_FLIGHT_FAR = 8;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final Topology topology;
    private final Duration timeout;
    private final Loop loop;
    private final int keysPerSecond;
    private final int pageSize;
    private volatile boolean stopped;
    private boolean found;
    private @Nullable Throwable failure;
    private long nextTurn = System.nanoTime();

    /** A rate of 0 has no cap. */
    public Mover(Topology topology, Loop loop, Duration timeout, int keysPerSecond) {
        this.topology = topology;
        this.timeout = timeout;
        this.loop = loop;
        this.keysPerSecond = keysPerSecond;
        pageSize = keysPerSecond == 0 ? PAGE : Math.max(1, Math.min(PAGE, keysPerSecond / 10));
    }

    /** Completes when the cap allows so many more keys. */
    private CompletableFuture<?> pace(int keys) {
        if (keysPerSecond == 0) {
            return completedFuture(true);
        }
        long now = System.nanoTime();
        nextTurn = Math.max(now, nextTurn) + keys * SECOND / keysPerSecond;
        return loop.after(Duration.ofNanos(nextTurn - now));
    }

    /** Ends the pass soon. For any thread. */
    public void stop() {
        stopped = true;
    }

    /** Returns true only if it saw all of every source and found nothing to move. It fails if some key could not. */
    public CompletableFuture<Boolean> pass() {
        List<Node> sources = topology.sources();
        List<Long> connections =
                sources.stream().map(source -> source.line().connections()).toList();
        return Futures.all(sources.stream()
                        .map(source -> sweep(source, "*", key -> true))
                        .toList())
                .thenApply(this::outcome)
                // Until its replicas are as empty, a source's failover would bring moved keys back for good.
                .thenCompose(empty -> !empty
                        ? completedFuture(false)
                        : Futures.all(sources.stream()
                                        .map(source -> Replicas.await(source, timeout))
                                        .toList())
                                .thenApply(ignored -> IntStream.range(0, sources.size())
                                        .allMatch(i -> sources.get(i).line().isStill(connections.get(i)))));
    }

    private boolean outcome(List<Boolean> complete) {
        if (failure != null) {
            throw new CompletionException(failure);
        }
        return !found && !complete.contains(false);
    }

    /** Moves all keys that share their tags with this one, until a whole pass finds none. */
    static CompletableFuture<Boolean> emptyTag(Topology topology, Loop loop, Duration timeout, Bytes key) {
        Mover mover = new Mover(topology, loop, timeout, 0);
        List<Bytes> tags = topology.tags(key);
        return mover.sweep(
                        topology.source(key),
                        containing(tags.get(0), key),
                        other -> topology.tags(other).equals(tags))
                .thenCompose(complete -> mover.outcome(List.of(complete))
                        ? completedFuture(true)
                        : emptyTag(topology, loop, timeout, key));
    }

    /** A pattern for the keys that can have this tag. One that a custom placement made need not be part of them. */
    private static Bytes containing(Bytes tag, Bytes key) {
        ByteArrayOutputStream pattern = new ByteArrayOutputStream();
        pattern.write('*');
        for (int i = tag.from(); i < tag.to() && tag.data() == key.data(); i++) {
            pattern.write('\\');
            pattern.write(tag.data()[i]);
        }
        pattern.write('*');
        return Bytes.of(pattern.toByteArray());
    }

    private CompletableFuture<Boolean> sweep(Node source, Object pattern, Predicate<Bytes> wanted) {
        Queue<CompletableFuture<Boolean>> inFlight = new ArrayDeque<>();
        long connection = source.line().connections();
        return Scan.walk(request -> topology.send(source, request), pattern, pageSize, page -> {
                    List<Bytes> keys = new ArrayList<>();
                    for (Bytes key : page) {
                        if (topology.owner(key) != source && topology.source(key) == source && wanted.test(key)) {
                            keys.add(key);
                        }
                    }
                    if (keys.isEmpty()) {
                        return completedFuture(!stopped);
                    }
                    found = true;
                    return pace(keys.size())
                            .thenCompose(ignored -> {
                                inFlight.add(move(keys));
                                int allowed = source.line().isNear() ? PAGES_IN_FLIGHT_NEAR : PAGES_IN_FLIGHT_FAR;
                                return inFlight.size() > allowed ? inFlight.remove() : completedFuture(true);
                            })
                            .thenApply(ignored -> !stopped);
                })
                .thenCompose(complete -> Futures.settled(inFlight)
                        // A cursor means nothing to a server that has restarted.
                        .thenApply(ignored ->
                                complete && connection == source.line().connections()));
    }

    /** Never fails. A failure ends the pass, so that it is reported at once. */
    private CompletableFuture<Boolean> move(List<Bytes> keys) {
        List<CompletableFuture<?>> moves = new ArrayList<>();
        Transfer.plan(topology, keys, timeout).forEach((transfer, batches) -> {
            CompletableFuture<?> chain = completedFuture(true);
            for (List<Bytes> batch : batches) {
                chain = chain.thenCompose(ignored -> moveAll(transfer, batch));
            }
            moves.add(chain);
        });
        return Futures.settled(moves);
    }

    private CompletableFuture<Boolean> moveAll(Transfer transfer, List<Bytes> keys) {
        if (keys.isEmpty() || stopped) {
            return completedFuture(true);
        }
        return transfer.run(keys, false)
                .exceptionally(cause -> {
                    failure = Futures.cause(cause);
                    stop();
                    return List.of();
                })
                .thenCompose(left -> moveAll(transfer, left));
    }
}
