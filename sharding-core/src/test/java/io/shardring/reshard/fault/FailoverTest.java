package io.shardring.reshard.fault;

import static io.shardring.reshard.fault.FaultTest.SEED;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The fault test on Sentinel groups whose primaries are killed. The page docs/fault-test.md has the allowance. */
class FailoverTest {
    private static final int FAILOVERS = Integer.getInteger("fault.failovers", 3);
    private static final List<Mishap> MISHAPS = List.of(Mishap.SHORT_PAUSE, Mishap.LONG_PAUSE, Mishap.KILL);

    /** What the group is when its primary is killed. */
    private enum Role {
        SOURCE,
        DESTINATION,
        AT_REST
    }

    @AutoClose
    private final Groups nodes = new Groups("a", "b", "c", "d");

    private final Random random = new Random(~SEED);
    private final List<String> victims = new ArrayList<>();
    private final List<Loss> losses = new ArrayList<>();

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void aKilledPrimaryLosesOnlyWhatItsReplicaHadNotReceived(
            @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) {
        System.out.println("Failover test with seed " + SEED + "; journals and logs are in " + directory);
        try (Trial trial = new Trial(nodes, directory, SEED)) {
            trial.start();
            Chaos chaos = new Chaos(MISHAPS, trial.fleet(), List.of(), new Random(random.nextLong()));
            try (chaos) {
                for (int counted = 0; counted < FAILOVERS; ) {
                    counted += failOver(trial, Role.values()[counted % Role.values().length]) ? 1 : 0;
                    assertThat(nodes.strays()).as("keys off their owner").isEmpty();
                }
            }
            trial.awaitCalls();
            List<Operation> history = trial.history();

            assertThat(Checker.violations(history, losses)).isEmpty();
            assertThat(nodes.strays()).as("keys off their owner").isEmpty();
            System.out.printf(
                    "%d kills, mishaps %s, %d calls answered; longest window %d ms, %d keys needed the allowance%n",
                    losses.size(),
                    chaos.dealt(),
                    history.stream().filter(Operation::isAnswered).count(),
                    losses.stream()
                            .mapToLong(loss -> (loss.killed() - loss.since()) / Clock.MILLISECOND)
                            .max()
                            .orElseThrow(),
                    Checker.violations(history).size());
        }
    }

    /** Returns whether the random change suited the role, and the group still had it when it was killed. */
    private boolean failOver(Trial trial, Role role) {
        Recorded before = nodes.recorded();
        Change change = Change.values()[random.nextInt(Change.values().length)];
        String layout = role == Role.AT_REST ? before.layout() : change.apply(before.layout(), nodes.names(), random);
        List<String> candidates = groups(role, before.layout(), layout);
        if (candidates.isEmpty()) {
            return false;
        }
        // Sentinel takes up to ten seconds to see that a killed server is back, so the groups take turns.
        String victim = Collections.min(candidates, Comparator.comparingInt(victims::lastIndexOf));
        if (role == Role.DESTINATION && victim.equals(victims.get(victims.size() - 1))) {
            return false;
        }
        victims.add(victim);
        Group group = nodes.get(victim);
        group.prepare();
        if (role != Role.AT_REST) {
            trial.passFence(layout);
        }

        long since = trial.clock().now();
        group.stallReplication();
        Mishap.pass(100 + random.nextInt(200));
        Recorded atKill = nodes.recorded();
        group.killPrimary();
        long killed = trial.clock().now();
        System.out.println(
                "Killed " + victim + " as " + role + " at " + killed + ", " + before.layout() + " to " + atKill);
        group.awaitPromotion();
        trial.finish();
        losses.add(new Loss(keysOf(victim, layout), since, killed));
        group.restartReplica();
        return role == Role.AT_REST || !atKill.isStable();
    }

    private static List<String> groups(Role role, String from, String to) {
        UnaryOperator<String> source = Nodes.owners(from);
        UnaryOperator<String> destination = Nodes.owners(to);
        return Load.COLD_KEYS.stream()
                .filter(key -> role == Role.AT_REST || !source.apply(key).equals(destination.apply(key)))
                .map(role == Role.SOURCE ? source : destination)
                .distinct()
                .toList();
    }

    private static Predicate<String> keysOf(String group, String layout) {
        UnaryOperator<String> owner = Nodes.owners(layout);
        return key -> owner.apply(key).equals(group);
    }
}
