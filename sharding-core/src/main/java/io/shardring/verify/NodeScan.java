package io.shardring.verify;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.error.NodeUnavailableException;
import io.shardring.node.Futures;
import io.shardring.resp.Bytes;
import io.shardring.resp.ErrorReply;
import io.shardring.ring.Places;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Scan;
import io.shardring.settings.NodeConfig;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks one server's keys, on a connection of its own. Its state belongs to the event loop. */
final class NodeScan {
    private static final int PAGE = 1000;
    private static final int MAX_EXAMPLES = 5;

    /** Masked keys look alike, so the search for different ones must end somewhere. */
    private static final int MAX_EXPLAINED = 2000;

    private final NodeConfig config;
    private final Places places;
    private final Consumer<Bytes> witness;
    private final Set<String> examples = new LinkedHashSet<>();
    private volatile boolean abandoned;
    private @Nullable String problem;
    private long expected;
    private long scanned;
    private long misplaced;
    private long placeless;

    /** The witness hears of every key. */
    NodeScan(Subject.Server server, Places places, Consumer<Bytes> witness) {
        config = server.config();
        problem = server.problem();
        this.places = places;
        this.witness = witness;
    }

    /** As part of a sentence. */
    static String reason(Throwable failure) {
        Throwable cause = Futures.cause(failure);
        return cause instanceof NodeUnavailableException down
                ? down.reason()
                : (cause instanceof ErrorReply ? "it answers " : "") + cause.getMessage();
    }

    /** Gives the record that the server holds afterwards. It never fails: the report has the problem. */
    CompletableFuture<Optional<RingRecord>> run(Ring ring) {
        if (problem != null) {
            return completedFuture(Optional.empty());
        }
        return ring.withProbe(
                        config,
                        probe -> Scan.expected(probe)
                                .thenAccept(keys -> expected = keys)
                                .thenCompose(ignored -> Scan.walk(probe, "*", PAGE, this::visit))
                                .thenCompose(ignored -> ring.store().readOrRecover(probe)))
                .exceptionally(failure -> {
                    problem = reason(failure);
                    return Optional.empty();
                });
    }

    /** Ends the scan at its next page. For any thread. */
    void abandon() {
        abandoned = true;
    }

    private CompletableFuture<Boolean> visit(List<Bytes> page) {
        scanned += page.size();
        for (Bytes key : page) {
            witness.accept(key);
            if (!places.allow(key, config.name())) {
                placeless += places.haveNoneFor(key) ? 1 : 0;
                if (++misplaced <= MAX_EXPLAINED && examples.size() < MAX_EXAMPLES) {
                    examples.add(places.explain(key));
                }
            }
        }
        return completedFuture(!abandoned);
    }

    Verification.NodeReport report() {
        return new Verification.NodeReport(
                config.name(),
                config.address().url(),
                scanned,
                Math.max(expected, scanned),
                misplaced,
                placeless,
                List.copyOf(examples),
                problem);
    }
}
