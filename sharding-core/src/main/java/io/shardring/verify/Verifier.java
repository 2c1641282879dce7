package io.shardring.verify;

import io.shardring.fit.Fit;
import io.shardring.fit.Sample;
import io.shardring.node.Dialer;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.ring.Places;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Suggestion;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Scans all nodes at once for keys that are not where the layout would look. It writes nothing, and its memory does not
 * grow with the keys. A key that {@code SCAN} returns twice counts twice.
 */
public final class Verifier {
    private static final Duration PROGRESS_EVERY = Duration.ofMillis(250);

    private final Ring ring;
    private final Subject subject;
    private final Places places;
    private final Sample sample;
    private final List<NodeScan> scans;

    private Verifier(Ring ring) {
        this.ring = ring;
        subject = Subject.of(ring);
        places = new Places(subject.record(), ring.settings());
        sample = new Sample(
                subject.servers().stream().map(Subject.Server::config).toList());
        scans = IntStream.range(0, subject.servers().size())
                .mapToObj(i -> new NodeScan(subject.servers().get(i), places, key -> sample.add(i, key)))
                .toList();
    }

    /**
     * Dials the nodes itself, so it works where no ring can start. If they hold a ring's record, that layout counts and
     * not the one in the settings. It blocks until the scan ends, or the thread is interrupted.
     *
     * @param progress hears how far it is, at the start and four times a second, on the caller's thread
     * @throws io.shardring.settings.InvalidSettingsException if the nodes' record cannot be read with these settings
     */
    public static Verification run(ShardringSettings settings, Consumer<Verification> progress) {
        Dialer dialer = new Dialer(settings);
        try {
            // It is never started, so it neither connects nor records anything.
            return run(new Ring(settings, dialer), progress);
        } finally {
            dialer.loop().execute(dialer::stopDialling);
            dialer.shutDown();
        }
    }

    /** The same with a ring's own layout and threads. */
    public static Verification run(Ring ring, Consumer<Verification> progress) {
        Verifier verifier = new Verifier(ring);
        try {
            return verifier.conclude(verifier.scan(progress));
        } finally {
            verifier.scans.forEach(NodeScan::abandon);
        }
    }

    private Summary scan(Consumer<Verification> progress) {
        Loop loop = ring.loop();
        progress.accept(summary(false).running());
        CompletableFuture<List<Optional<RingRecord>>> all = loop.submit(
                () -> Futures.all(scans.stream().map(scan -> scan.run(ring)).toList()));
        while (true) {
            Summary sofar = loop.await(() ->
                    CompletableFuture.anyOf(all, loop.after(PROGRESS_EVERY)).thenApply(ignored -> summary(false)));
            progress.accept(sofar.running());
            if (all.isDone()) {
                return summary(Futures.join(all).stream()
                        .flatMap(Optional::stream)
                        .anyMatch(later -> later.epoch() > subject.record().epoch() && !places.cover(later)));
            }
        }
    }

    private Summary summary(boolean overtaken) {
        return new Summary(
                subject,
                scans.stream().map(NodeScan::report).toList(),
                ring.settings().database(),
                overtaken);
    }

    private Verification conclude(Summary summary) {
        if (summary.misplaced() == 0 || !summary.isSettled()) {
            return summary.finished(List.of());
        }
        IntStream.range(0, scans.size())
                .filter(i -> summary.nodes().get(i).problem() != null)
                .forEach(sample::unread);
        return summary.finished(Fit.find(sample, subject.record().to()).stream()
                .map(fit -> Suggestion.of(fit, ring.settings().revision()))
                .toList());
    }
}
