package io.shardring.reshard.fault;

import static io.shardring.reshard.fault.Trial.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.ring.ConnectionName;
import io.shardring.testing.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The fault test's workload and checker find wrong replies when either half of the protocol is taken out. */
@Timeout(300)
class BrokenProtocolTest {
    private static final String IMPORT_SCRIPT = "io/shardring/lua/move-import.lua";
    private static final String CLAIM_CHECK = "held[i] == ARGV[3 * i - 2]";
    private static final Pattern COLD_KEY = Pattern.compile("cold\\d+");

    /** Enough on each node that the mover's first batch is a large one. */
    private static final int KEYS_PER_NODE = 200;

    private static final int LARGE_BATCH = 50;

    /** So many that the workload does not write all of them again before it reads one. */
    private static final int DELETED_KEYS = 25;

    @AutoClose
    private final RelayedNodes nodes = new RelayedNodes(4);

    @TempDir
    private Path directory;

    @Test
    void withoutClaimsALateImportBringsBackDeletedKeys() throws IOException {
        removeClaimCheck();
        try (Trial trial = new Trial(nodes, directory, 1)) {
            warmUp(trial);
            CompletableFuture<Set<String>> batch = new CompletableFuture<>();
            CompletableFuture<Boolean> released = new CompletableFuture<>();
            nodes.relay("d").rewrite(Traffic.REQUESTS, bytes -> {
                Set<String> keys = importedKeys(bytes);
                if (keys.size() >= LARGE_BATCH && batch.complete(keys)) {
                    released.join();
                }
                return bytes;
            });

            trial.passFence("d");
            assertThat(batch).succeedsWithin(Duration.ofMinutes(1));
            long since = trial.clock().now();
            patiently().until(() -> countDeleted(trial, batch.join(), since) >= DELETED_KEYS);
            released.complete(true);
            trial.finish();

            assertViolations(trial, "claims");
        }
    }

    @Test
    void withoutTheFenceInstancesThatAreBehindUseTheOldNodes() {
        try (Trial trial = new Trial(nodes, directory, 1)) {
            warmUp(trial);
            nodes.everywhere(relay -> relay.rewrite(Traffic.REPLIES, BrokenProtocolTest::hideFromFence));
            // Only the process that is asked learns of the move.
            nodes.everywhere(relay -> relay.rewrite(Traffic.REQUESTS, Steps::withoutPolls));

            trial.passFence("d");
            patiently().until(() -> nodes.direct("d").dbsize() >= KEYS_PER_NODE);
            // The others keep filling the old nodes, so the move need not end while they run.
            trial.awaitCalls();

            assertViolations(trial, "the fence");
        }
    }

    private void removeClaimCheck() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/" + IMPORT_SCRIPT)) {
            String script = new String(in.readAllBytes(), UTF_8);
            assertThat(script).contains(CLAIM_CHECK);
            Files.createDirectories(directory.resolve(IMPORT_SCRIPT).getParent());
            Files.writeString(directory.resolve(IMPORT_SCRIPT), script.replace(CLAIM_CHECK, "true"));
        }
    }

    /** Keeps the length of the reply to {@code CLIENT LIST}. */
    private static String hideFromFence(String replies) {
        return replies.replaceAll("name=ring:...", "name=" + ConnectionName.AUXILIARY);
    }

    private void warmUp(Trial trial) {
        trial.start();
        patiently().until(() -> nodes.direct("a").dbsize() >= KEYS_PER_NODE);
    }

    /** The cold keys of the first import among these requests. */
    private static Set<String> importedKeys(String requests) {
        int script = requests.indexOf(Steps.IMPORT);
        return script < 0
                ? Set.of()
                : COLD_KEY.matcher(requests.substring(script).split("\r\n\\*\\d+\r\n", 2)[0])
                        .results()
                        .map(MatchResult::group)
                        .collect(Collectors.toSet());
    }

    private static long countDeleted(Trial trial, Set<String> keys, long since) {
        return trial.fleet()
                .calls()
                .filter(call -> call.verb() == Verb.DEL && call.isAnswered() && call.start() > since)
                .map(Operation::key)
                .filter(keys::contains)
                .distinct()
                .count();
    }

    private static void assertViolations(Trial trial, String missing) {
        List<String> violations = Checker.violations(trial.history());
        assertThat(violations).isNotEmpty();
        System.out.println("Without " + missing + ", " + violations.size() + " keys gave wrong replies");
    }
}
