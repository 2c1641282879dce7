package io.shardring.reshard.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Random reshards under random faults. The page docs/fault-test.md has the method and the long form. */
class FaultTest {
    static final long SEED = Long.getLong("fault.seed", 1);
    private static final int RESHARDS = Integer.getInteger("fault.reshards", 12);
    private static final long OPERATIONS = Long.getLong("fault.operations", 20_000);

    @AutoClose
    private final RelayedNodes nodes = new RelayedNodes(5);

    private final Random random = new Random(~SEED);
    private final Map<Change, Integer> changes = new EnumMap<>(Change.class);
    private int reshards;
    private int reversals;

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void everyKeyActsAsOneCopyThroughReshardsPausesKillsAndCuts(
            @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) {
        System.out.println("Fault test with seed " + SEED + "; journals and logs are in " + directory);
        long start = System.nanoTime();
        try (Trial trial = new Trial(nodes, directory, SEED)) {
            trial.start();
            Chaos chaos =
                    new Chaos(List.of(Mishap.values()), trial.fleet(), nodes.relays(), new Random(random.nextLong()));
            try (chaos) {
                while (chaos.dealt().size() < Mishap.values().length || !isEnough(trial)) {
                    reshard(trial);
                    assertThat(nodes.strays()).as("keys off their owner").isEmpty();
                }
            }
            List<Operation> history = trial.history();

            assertThat(Checker.violations(history)).isEmpty();
            assertThat(nodes.strays()).as("keys off their owner").isEmpty();
            System.out.printf(
                    "%d reshards %s, %d reversals, mishaps %s%n%d calls answered, %d of unknown outcome, %d not run; %d s%n",
                    reshards,
                    changes,
                    reversals,
                    chaos.dealt(),
                    history.stream().filter(Operation::isAnswered).count(),
                    count(history, Operation.UNKNOWN),
                    count(history, Operation.NOT_RUN),
                    Duration.ofNanos(System.nanoTime() - start).toSeconds());
        }
    }

    private boolean isEnough(Trial trial) {
        return reshards >= RESHARDS
                && reversals > 0
                && changes.size() == Change.values().length
                && trial.fleet()
                                .calls()
                                .filter(Operation::isAnswered)
                                .limit(OPERATIONS)
                                .count()
                        == OPERATIONS;
    }

    private void reshard(Trial trial) {
        Recorded before = nodes.recorded();
        Change change = Change.values()[random.nextInt(Change.values().length)];
        String layout = change.apply(before.layout(), nodes.names(), random);
        if (layout.equals(before.layout())) {
            return;
        }
        trial.begin(layout);
        while (random.nextInt(3) == 0) {
            Mishap.pass(random.nextInt(400));
            trial.reverse();
        }
        // A cancelled move leaves the revision as it was, and each reversal adds one.
        int revisions = trial.finish().revision() - before.revision();
        if (revisions > 0) {
            reshards++;
            reversals += revisions - 1;
            changes.merge(change, 1, Integer::sum);
            System.out.println("Reshard " + reshards + ": " + before.layout() + " to " + layout + ", reversed "
                    + (revisions - 1) + " times");
        }
    }

    private static long count(List<Operation> history, String outcome) {
        return history.stream().filter(call -> call.outcome().equals(outcome)).count();
    }
}
