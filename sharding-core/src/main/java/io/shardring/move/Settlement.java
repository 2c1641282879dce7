package io.shardring.move;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.error.NodeUnavailableException;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Replicas;
import io.shardring.ring.Topology;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Makes moving keys safe to use on their destination: the source no longer has them, and no earlier copy can arrive.
 * It never guesses, and never falls back to the source. Each serves one epoch, and remembers what it has settled.
 */
public final class Settlement {
    private static final int MAX_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 160;
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(10);

    private final Topology topology;
    private final Loop loop;
    private final Duration timeout;
    private final Map<Bytes, CompletableFuture<?>> keys = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<List<Bytes>, CompletableFuture<?>> tags = new HashMap<>();
    private final Map<Node, ReplicaRounds> replicas = new HashMap<>();
    private long bytes;

    public Settlement(Topology topology, Loop loop, Duration timeout) {
        this.topology = topology;
        this.loop = loop;
        this.timeout = timeout;
    }

    /** Whether a command may use the key now, with no waiting. */
    public boolean isSettled(Bytes key) {
        if (!topology.moves(key)) {
            return true;
        }
        CompletableFuture<?> known = keys.get(key);
        return known != null && known.isDone() && !known.isCompletedExceptionally();
    }

    /** For the phase {@code MOVING} only. */
    public CompletableFuture<?> settle(List<Bytes> wanted) {
        Set<CompletableFuture<?>> waits = new HashSet<>();
        Set<Bytes> fresh = new LinkedHashSet<>();
        for (Bytes key : wanted) {
            CompletableFuture<?> known = keys.get(key);
            if (known != null && !known.isCompletedExceptionally()) {
                waits.add(known);
            } else if (needsSource(key)) {
                fresh.add(key.detached());
            }
        }
        Transfer.plan(topology, fresh, timeout)
                .forEach((transfer, batches) -> batches.forEach(batch -> {
                    CompletableFuture<?> settled = explained(batch.get(0), settle(transfer, batch));
                    batch.forEach(key -> remember(key, settled));
                    waits.add(settled);
                }));
        return CompletableFuture.allOf(waits.toArray(CompletableFuture[]::new));
    }

    private CompletableFuture<?> settle(Transfer transfer, List<Bytes> batch) {
        Node source = transfer.source();
        // A key that is absent in the first round is not looked at again, so the server must not change after it.
        CompletableFuture<Long> connection =
                source.caughtUp().thenApply(ignored -> source.line().connections());
        return empty(transfer, batch, System.nanoTime())
                .thenCompose(ignored -> CompletableFuture.allOf(staysEmpty(source), transfer.releaseClaims(batch)))
                .thenCombine(connection, (ignored, first) -> Replicas.requireSameServer(source, first));
    }

    /**
     * Whoever dropped a key may still be waiting for the source's replicas. If one of them were promoted with the old
     * copy, a reversal would keep that copy in place of what callers have written since.
     */
    private CompletableFuture<?> staysEmpty(Node source) {
        return replicas.computeIfAbsent(source, node -> new ReplicaRounds(node, timeout))
                .await();
    }

    /** A lost node counts as an empty source, from which nothing can have been claimed. */
    private boolean needsSource(Bytes key) {
        return topology.moves(key) && !topology.isLost(topology.source(key));
    }

    /** Completes when the source has been seen without any of the keys. */
    private CompletableFuture<Boolean> empty(Transfer transfer, List<Bytes> batch, long since) {
        Request exists = Request.sequence(
                batch.stream().map(key -> Request.of("EXISTS", key)).toList());
        return topology.send(transfer.source(), exists).thenCompose(reply -> {
            List<Reply> found = reply.elements();
            List<Bytes> present = IntStream.range(0, batch.size())
                    .filter(i -> found.get(i).integer() > 0)
                    .mapToObj(batch::get)
                    .toList();
            if (present.isEmpty()) {
                return completedFuture(true);
            }
            return transfer.run(present, System.nanoTime() - since < PATIENCE.toNanos())
                    .thenCompose(left -> left.size() == present.size() ? loop.after(LOOK_AGAIN) : completedFuture(true))
                    .thenCompose(ignored -> empty(transfer, present, since));
        });
    }

    /** Settles every key with this key's tag, for a command that reaches keys it does not name. It walks the source. */
    public CompletableFuture<?> settleTag(Bytes key) {
        if (!needsSource(key)) {
            return completedFuture(true);
        }
        List<Bytes> tag = topology.tags(key).stream().map(Bytes::detached).toList();
        CompletableFuture<?> known = tags.get(tag);
        if (known == null || known.isCompletedExceptionally()) {
            // Every claim goes, because those of keys that have left the source cannot be found by name.
            known = explained(
                    key,
                    Mover.emptyTag(topology, loop, timeout, key)
                            .thenCompose(
                                    ignored -> topology.send(topology.owner(key), Request.of("UNLINK", OwnKeys.CLAIMS)))
                            .thenApply(Reply::orThrow)
                            .thenCompose(ignored -> staysEmpty(topology.source(key))));
            if (tags.size() > MAX_BYTES / 1024) {
                tags.clear();
            }
            tags.put(tag, known);
        }
        return known;
    }

    /** Whatever went wrong in moving the key, the caller's own command has not been sent. */
    private CompletableFuture<?> explained(Bytes key, CompletableFuture<?> work) {
        return work.exceptionally(failure -> {
            Throwable cause = Futures.cause(failure);
            if (cause instanceof NodeUnavailableException down) {
                throw new NodeUnavailableException(
                        down.node(), down.reason() + ", and a key is moving from or to it", false, down);
            }
            throw new NodeUnavailableException(
                    topology.owner(key).name(),
                    "a key cannot be moved to it from node \""
                            + topology.source(key).name() + "\" (" + cause.getMessage() + ")",
                    false,
                    cause);
        });
    }

    private void remember(Bytes key, CompletableFuture<?> settled) {
        if (keys.put(key, settled) == null) {
            bytes += key.length() + ENTRY_BYTES;
        }
        for (Iterator<Bytes> oldest = keys.keySet().iterator(); bytes > MAX_BYTES; oldest.remove()) {
            bytes -= oldest.next().length() + ENTRY_BYTES;
        }
    }
}
