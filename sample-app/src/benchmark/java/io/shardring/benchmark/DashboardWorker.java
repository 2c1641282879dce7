package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.sample.local.LocalServers;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** The JVM of the {@code dashboard} workload. It is a new one, so that the first answer meets cold code. */
public final class DashboardWorker {
    private DashboardWorker() {}

    /** Runs that JVM, and returns its report. */
    static String measure(Options options) {
        List<String> arguments = List.of(options.turn().multipliedBy(10).toString());
        try (WorkerProcess worker =
                new WorkerProcess(Contender.SHARDRING, options.jvmOptions(), DashboardWorker.class, arguments)) {
            return URLDecoder.decode(worker.result("running dashboard"), UTF_8);
        }
    }

    /** Takes how long each number of pages is watched. */
    public static void main(String[] args) {
        LoggingSystem.get(Worker.class.getClassLoader()).setLogLevel(null, LogLevel.WARN);
        LocalServers servers = new LocalServers();
        Runtime.getRuntime().addShutdownHook(new Thread(servers::close));
        // Exits outright, because the web server's threads would keep the JVM alive.
        try {
            System.out.println(
                    Worker.REPLY + URLEncoder.encode(DashboardRun.measure(servers, Duration.parse(args[0])), UTF_8));
        } catch (RuntimeException | Error e) {
            e.printStackTrace(System.err);
            System.exit(1);
        }
        System.exit(0);
    }
}
