package io.shardring;

import io.shardring.error.ShardringException;
import io.shardring.node.Caller;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.ErrorReply;
import io.shardring.resp.Reply;
import io.shardring.ring.Ring;
import io.shardring.ring.Scan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Measures every key of all nodes at once, on connections of its own, and keeps the biggest. It writes nothing, and its
 * memory does not grow with the keys. Its state belongs to the event loop.
 */
final class BigKeyScan {
    private static final int KEPT = 20;

    private static final int PAGE = 200;
    private static final Duration PROGRESS_EVERY = Duration.ofMillis(250);

    /** After each page a node rests so many times as long as the page took, so a busy one is asked less. */
    private static final int REST = 3;

    private final Ring ring;
    private final List<Found> biggest = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private volatile boolean abandoned;
    private long scanned;
    private long total;

    private record Found(Bytes name, BigKeys.Key key) {}

    private BigKeyScan(Ring ring) {
        this.ring = ring;
    }

    /** Blocks until the scan ends, or the thread is interrupted. */
    static BigKeys run(Ring ring, Consumer<BigKeys> progress) {
        ShardringException problem = ring.problem();
        if (problem != null) {
            throw problem;
        }
        BigKeyScan scan = new BigKeyScan(ring);
        try {
            return scan.follow(progress);
        } finally {
            scan.abandoned = true;
        }
    }

    private BigKeys follow(Consumer<BigKeys> progress) {
        Loop loop = ring.loop();
        List<Node> nodes = ring.topology().nodes();
        CompletableFuture<Boolean> all =
                loop.submit(() -> Futures.settled(nodes.stream().map(this::scan).toList()));
        while (true) {
            BigKeys sofar = loop.await(() -> CompletableFuture.anyOf(all, loop.after(PROGRESS_EVERY))
                    .thenApply(ignored -> report(all.isDone())));
            if (sofar.state() == BigKeys.State.DONE) {
                return sofar;
            }
            progress.accept(sofar);
        }
    }

    private BigKeys report(boolean done) {
        return new BigKeys(
                done ? BigKeys.State.DONE : BigKeys.State.RUNNING,
                scanned,
                Math.max(total, scanned),
                biggest.stream().map(Found::key).toList(),
                errors.stream().sorted().toList());
    }

    private CompletableFuture<Boolean> scan(Node node) {
        return ring.withProbe(
                        node,
                        probe -> Scan.expected(probe)
                                .thenAccept(keys -> total += keys)
                                .thenCompose(ignored -> Scan.walk(probe, "*", PAGE, page -> visit(node, probe, page))))
                .whenComplete((ignored, failure) -> {
                    if (failure != null) {
                        errors.add(explain(node, Futures.cause(failure)));
                    }
                });
    }

    /** Only the code of a server's error is shown, because its text can quote a key. */
    private static String explain(Node node, Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return failure instanceof ErrorReply
                ? node + " refuses the scan with " + message.split(" ", 2)[0]
                        + ". It needs SCAN, EVAL, TYPE, and MEMORY USAGE or DUMP, on all keys."
                : node + " could not be scanned: " + message;
    }

    private CompletableFuture<Boolean> visit(Node node, Caller probe, List<Bytes> page) {
        long start = System.nanoTime();
        return Scan.sizes(probe, page)
                .thenCompose(sizes -> keepBiggest(node, probe, page, sizes))
                .thenCompose(ignored -> {
                    scanned += page.size();
                    return ring.loop().after(Duration.ofNanos(REST * (System.nanoTime() - start)));
                })
                .thenApply(ignored -> !abandoned);
    }

    private CompletableFuture<?> keepBiggest(Node node, Caller probe, List<Bytes> page, List<Reply> sizes) {
        long floor = biggest.size() < KEPT ? 0 : biggest.get(KEPT - 1).key.bytes();
        return Futures.all(IntStream.range(0, page.size())
                .filter(i -> sizes.get(i).integer() > floor)
                .boxed()
                .sorted(Comparator.comparingLong(i -> -sizes.get(i).integer()))
                .limit(KEPT)
                .map(i -> probe.ask("TYPE", page.get(i))
                        .thenAccept(type -> keep(
                                node, page.get(i), type.text(), sizes.get(i).integer())))
                .toList());
    }

    /** A key can be gone by now, and {@code SCAN} or a move can bring one up twice. */
    private void keep(Node node, Bytes name, String type, long bytes) {
        if (!type.equals("none")) {
            biggest.removeIf(found -> found.name.equals(name));
            biggest.add(new Found(name, new BigKeys.Key(ring.settings().shown(name), node.name(), type, bytes)));
            biggest.sort(Comparator.comparingLong(found -> -found.key.bytes()));
            biggest.subList(Math.min(KEPT, biggest.size()), biggest.size()).clear();
        }
    }
}
