package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.sample.local.LocalServers;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** The JVM of the {@code failure} workload. It starts its own servers, because it times from the moment it ends one. */
public final class FailureWorker {
    private FailureWorker() {}

    /** Runs that JVM, and returns its report. */
    static String measure(Options options) {
        List<String> arguments =
                List.of(options.warmup().toString(), options.turn().toString(), String.valueOf(options.rounds()));
        try (WorkerProcess worker =
                new WorkerProcess(Contender.SHARDRING, options.jvmOptions(), FailureWorker.class, arguments)) {
            return URLDecoder.decode(worker.result("running failure"), UTF_8);
        }
    }

    /** Takes the warm-up, the length of a turn, and the number of promotions of each kind. */
    public static void main(String[] args) {
        LoggingSystem.get(Worker.class.getClassLoader()).setLogLevel(null, LogLevel.WARN);
        // Exits outright, because the callers' threads would keep the JVM alive.
        try {
            String report = onNewServers(
                            servers -> DeadNodeRun.measure(servers, Duration.parse(args[0]), Duration.parse(args[1])))
                    + failovers(Integer.parseInt(args[2]));
            // A reply is one line.
            System.out.println(Worker.REPLY + URLEncoder.encode(report, UTF_8));
        } catch (RuntimeException | Error e) {
            e.printStackTrace(System.err);
            System.exit(1);
        }
        System.exit(0);
    }

    private static String failovers(int rounds) {
        StringBuilder table = new StringBuilder("""

                Milliseconds until a write succeeds; %s promotions of each kind:

                | Primary | Since +switch-master, median | Longest | Since the fault, median |
                |---|--:|--:|--:|
                """.formatted(rounds));
        for (Outage outage : Outage.values()) {
            List<FailoverRun> runs = new ArrayList<>();
            for (int round = 1; round <= rounds; round++) {
                FailoverRun run = onNewServers(servers -> FailoverRun.measure(servers, outage));
                System.err.println(outage + " round " + round + "  " + run);
                runs.add(run);
            }
            table.append(String.format(
                    Locale.ROOT,
                    "| %s | %,.0f | %,.0f | %,.0f |\n",
                    outage.name().toLowerCase(Locale.ROOT),
                    Report.median(runs, FailoverRun::sinceSwitchMillis),
                    runs.stream()
                            .mapToDouble(FailoverRun::sinceSwitchMillis)
                            .max()
                            .orElseThrow(),
                    Report.median(runs, FailoverRun::sinceFaultMillis)));
        }
        return table.toString();
    }

    private static <T> T onNewServers(Function<LocalServers, T> run) {
        try (LocalServers servers = new LocalServers()) {
            Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
            return run.apply(servers);
        }
    }
}
