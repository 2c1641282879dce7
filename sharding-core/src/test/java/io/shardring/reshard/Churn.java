package io.shardring.reshard;

import static io.shardring.testing.Site.awaitRevision;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.Shardring;
import io.shardring.error.ReshardRefusedException;
import io.shardring.testing.Site;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Reshards a ring of {@code ab} over and over, on another thread, and reverses every second move. */
final class Churn {
    private static final List<String> LAYOUTS = List.of("cd", "abbc", "abd", "c", "bcd", "aab", "d");

    private Churn() {}

    /** Repeats the work until the ring has been through this many layouts. The ring is stable afterwards. */
    static void during(Site site, Shardring ring, int layouts, Runnable work) {
        AtomicBoolean failed = new AtomicBoolean();
        CompletableFuture<Void> churn = CompletableFuture.runAsync(
                () -> IntStream.range(0, layouts).takeWhile(i -> !failed.get()).forEach(i -> change(site, ring, i)),
                task -> new Thread(task).start());
        try {
            while (!churn.isDone()) {
                work.run();
            }
        } finally {
            failed.set(true);
        }
        churn.join();
    }

    private static void change(Site site, Shardring ring, int number) {
        int revision = ring.resharding()
                .reshard(site.to(LAYOUTS.get(number % LAYOUTS.size())))
                .revision();
        if (number % 2 == 1 && reversed(ring)) {
            revision++;
        }
        awaitRevision(ring, revision);
    }

    /** A short move can be over first. */
    private static boolean reversed(Shardring ring) {
        try {
            ring.resharding().reverse();
            return true;
        } catch (ReshardRefusedException e) {
            assertThat(e).hasMessageFindingMatch("No keys are moving|changed meanwhile");
            return false;
        }
    }
}
