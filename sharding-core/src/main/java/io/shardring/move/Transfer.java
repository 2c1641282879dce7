package io.shardring.move;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisException;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Lua;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Replicas;
import io.shardring.ring.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Takes a batch of keys from one node to another: claim, export, import, drop. Every step is sent under one epoch.
 * After any failure the payloads are thrown away, and the next try starts with a new claim.
 */
record Transfer(Topology topology, Node source, Node destination, Duration timeout) {
    /** The most keys in one batch. Each step holds up its server for the whole batch. */
    private static final int MAX_KEYS = 500;

    private static final Lua CLAIM = new Lua("move-claim");
    private static final Lua EXPORT = new Lua("size", "deadline", "move-export");
    private static final Lua IMPORT = new Lua("replicas", "move-import");
    private static final Lua DROP = new Lua("replicas", "drop", "move-drop");

    /** Groups keys by the transfer that each needs, in batches. */
    static Map<Transfer, List<List<Bytes>>> plan(Topology topology, Collection<Bytes> keys, Duration timeout) {
        Map<Transfer, List<List<Bytes>>> plan = new LinkedHashMap<>();
        Transfer last = null;
        List<List<Bytes>> batches = List.of();
        for (Bytes key : keys) {
            if (last == null || last.source != topology.source(key) || last.destination != topology.owner(key)) {
                last = new Transfer(topology, topology.source(key), topology.owner(key), timeout);
                batches = plan.computeIfAbsent(last, ignored -> new ArrayList<>());
            }
            if (batches.isEmpty() || batches.get(batches.size() - 1).size() == MAX_KEYS) {
                batches.add(new ArrayList<>());
            }
            batches.get(batches.size() - 1).add(key);
        }
        return plan;
    }

    /**
     * Tries once. Returns the keys that it did not get to, because an export stops after about a megabyte. If Redis
     * rejects a key's payload, the others still move, and then it fails.
     *
     * @param patient leaves a large key to whoever claimed it first, so that instances do not all dump it at once
     */
    CompletableFuture<List<Bytes>> run(List<Bytes> keys, boolean patient) {
        Bytes token = Bytes.of(UUID.randomUUID().toString());
        return topology.send(destination, CLAIM.call(keys, token)).thenCompose(claimed -> {
            List<Bytes> tokens = claimed.elements().stream()
                    .map(held -> held.isNull() ? token : held.bytes())
                    .toList();
            boolean skipLarge = patient && !tokens.contains(token);
            return topology.send(source, EXPORT.call(keys, skipLarge)).thenCompose(exported -> {
                List<Reply> copies = exported.elements();
                return install(keys, tokens, copies).thenApply(ignored -> keys.subList(copies.size() / 2, keys.size()));
            });
        });
    }

    private CompletableFuture<?> install(List<Bytes> keys, List<Bytes> tokens, List<Reply> copies) {
        List<Bytes> found = new ArrayList<>();
        List<Bytes> gone = new ArrayList<>();
        List<Bytes> arguments = new ArrayList<>();
        for (int i = 0; i < copies.size() / 2; i++) {
            Reply payload = copies.get(2 * i);
            (payload.isNull() ? gone : found).add(keys.get(i));
            if (!payload.isNull()) {
                Collections.addAll(
                        arguments, tokens.get(i), copies.get(2 * i + 1).bytes(), payload.bytes());
            }
        }
        if (!gone.isEmpty()) {
            releaseClaims(gone);
        }
        if (found.isEmpty()) {
            return completedFuture(true);
        }
        return topology.send(destination, IMPORT.call(found, arguments)).thenCompose(imported -> {
            List<Reply> outcome = imported.elements();
            List<Bytes> accepted = outcome.get(1).elements().stream()
                    .map(index -> found.get((int) index.integer() - 1))
                    .toList();
            // The source's copy goes only when a failover of the destination can no longer lose the new one.
            return Replicas.await(destination, outcome.get(0).integer(), timeout)
                    .thenCompose(ignored -> drop(accepted))
                    .thenRun(() -> {
                        if (outcome.size() > 2) {
                            throw new RedisException("node \"" + destination.name() + "\" cannot restore a key: "
                                    + outcome.get(2).text());
                        }
                    });
        });
    }

    private CompletableFuture<?> drop(List<Bytes> accepted) {
        if (accepted.isEmpty()) {
            return completedFuture(true);
        }
        return topology.send(source, DROP.call(accepted, Progress.movedField(topology.record())))
                .thenCompose(replicas -> Replicas.await(source, replicas.integer(), timeout));
    }

    /** After this, no copy of these keys that was taken earlier can be installed. */
    CompletableFuture<?> releaseClaims(List<Bytes> keys) {
        return topology.send(destination, Request.of("HDEL", OwnKeys.CLAIMS, keys))
                .thenApply(Reply::orThrow);
    }
}
