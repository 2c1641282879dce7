package io.shardring.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Freezes and kills nodes under a {@link SoakApplication} with a small heap, for {@code -Dsoak.seconds}. */
class SoakTest {
    private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("soak.seconds", 8));
    private static final Pattern FIGURE = Pattern.compile("([\\w.]+)=(\\d+)");
    private static final long MB = 1 << 20;

    @AutoClose
    private final Rig rig = new Rig();

    /** The append-only file lets a killed node remember which writes it has applied. */
    private final RedisServers servers =
            rig.servers(3, "--appendonly yes --appendfsync no --auto-aof-rewrite-min-size 8mb".split(" "));

    @TempDir
    private Path directory;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void memoryStaysFlatAndNoWriteIsAppliedTwiceWhileNodesFreezeAndDie() throws Exception {
        Process application = startApplication();
        BufferedReader output = application.inputReader(UTF_8);
        assertThat(nextLine(output)).isEqualTo("ready");

        List<Map<String, Long>> rounds = new ArrayList<>();
        for (Instant end = Instant.now().plus(LENGTH);
                rounds.size() < 2 || Instant.now().isBefore(end); ) {
            disturb(servers.all().get(rounds.size() % 3), servers.all().get((rounds.size() + 1) % 3));
            application.getOutputStream().write('\n');
            application.getOutputStream().flush();
            rounds.add(parse(nextLine(output)));
            System.out.println("Soak round " + rounds.size() + ": " + rounds.get(rounds.size() - 1));
        }
        application.getOutputStream().close();

        assertThat(application.onExit()).succeedsWithin(Duration.ofSeconds(30));
        assertThat(application.exitValue()).as(log()).isZero();
        assertThat(log()).doesNotContain("LEAK", "SEVERE");
        Map<String, Long> last = rounds.get(rounds.size() - 1);
        assertThat(last)
                .containsEntry("twice", 0L)
                .containsKeys("write.confirmed", "write.unknown", "write.unsent", "read.confirmed")
                .doesNotContainKeys("write.unexpected", "read.unexpected");
        assertThat(last.get("applied"))
                .isBetween(last.get("write.confirmed"), last.get("write.confirmed") + last.get("write.unknown"));
        assertFlat(rounds, "heap", 4 * MB);
        assertFlat(rounds, "direct", 16 * MB);
        assertFlat(rounds, "threads", 4);
    }

    private Process startApplication() throws IOException {
        Process application = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Dio.netty.leakDetection.level=paranoid",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SoakApplication.class.getName(),
                        servers.all().stream().map(RedisServer::address).collect(Collectors.joining(",")))
                .redirectError(directory.resolve("log").toFile())
                .start();
        rig.own(() -> application.destroyForcibly().waitFor());
        return application;
    }

    /** The pauses are the lengths of the faults. The freeze outlasts the application's timeout. */
    private static void disturb(RedisServer freezing, RedisServer dying) throws InterruptedException {
        Thread.sleep(500);
        freezing.freeze();
        Thread.sleep(1500);
        freezing.thaw();
        dying.kill();
        Thread.sleep(250);
        dying.restart();
        Thread.sleep(750);
    }

    private String nextLine(BufferedReader output) throws IOException {
        String line = Assertions.assertTimeoutPreemptively(Duration.ofMinutes(2), output::readLine);
        assertThat(line).as(log()).matches("ready|\\{.*}");
        return line;
    }

    private String log() throws IOException {
        return Files.readString(directory.resolve("log"));
    }

    private static Map<String, Long> parse(String line) {
        Map<String, Long> figures = new TreeMap<>();
        FIGURE.matcher(line).results().forEach(figure -> figures.put(figure.group(1), Long.valueOf(figure.group(2))));
        return figures;
    }

    /** Pools grow to their working size in the first third, and must then stay there. */
    private static void assertFlat(List<Map<String, Long>> rounds, String figure, long slack) {
        List<Long> values = rounds.stream().map(round -> round.get(figure)).toList();
        long early = values.stream()
                .limit(Math.max(1, values.size() / 3))
                .max(Long::compare)
                .orElseThrow();
        assertThat(values).as(figure).allMatch(value -> value <= early + slack);
    }
}
