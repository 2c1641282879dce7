package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** The JVM of one contender. It answers each line of its input with one line, and ends when its input does. */
public final class Worker {
    static final String CONNECT = "connect ";
    static final String DISCONNECT = "disconnect";
    static final String PREPARE = "prepare ";
    static final String MEASURE = "measure ";
    /** Sets replies apart from whatever else the JVM prints, such as a profiler's messages. */
    static final String REPLY = "worker-reply ";

    private Worker() {}

    /** Takes a contender's id. The first reply is the version of Java. */
    public static void main(String[] args) {
        LoggingSystem.get(Worker.class.getClassLoader()).setLogLevel(null, LogLevel.WARN);
        // Exits outright, because the callers' threads would keep the JVM alive.
        try {
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            System.out.println(REPLY + Runtime.version());
            for (String request = requests.readLine(); request != null; request = requests.readLine()) {
                try (Store store = Contender.named(args[0]).connect(request.substring(CONNECT.length()))) {
                    System.out.println(REPLY);
                    serve(store, requests);
                }
                System.out.println(REPLY);
            }
        } catch (IOException | RuntimeException | Error e) {
            e.printStackTrace(System.err);
            System.exit(1);
        }
        System.exit(0);
    }

    private static void serve(Store store, BufferedReader requests) throws IOException {
        Load load = null;
        for (String request = requests.readLine();
                request != null && !request.equals(DISCONNECT);
                request = requests.readLine()) {
            if (request.startsWith(PREPARE)) {
                if (load != null) {
                    load.release();
                }
                load = Workload.named(request.substring(PREPARE.length()))
                        .setUp()
                        .apply(store);
                System.out.println(REPLY);
            } else {
                Duration duration = Duration.parse(request.substring(MEASURE.length()));
                long before = requireNonNull(load).cpuNanos();
                long loopBefore = eventLoopNanos();
                Measurement measurement = load.measure(duration);
                System.out.println(REPLY
                        + measurement
                                .withCpu(load.cpuNanos() - before, eventLoopNanos() - loopBefore)
                                .toLine());
            }
        }
        if (load != null) {
            load.release();
        }
    }

    /** The processor time of Shardring's event loop, which other contenders lack. */
    private static long eventLoopNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
                .filter(thread -> thread != null && thread.getThreadName().matches("shardring-\\w+EventLoop.*"))
                .mapToLong(thread -> threads.getThreadCpuTime(thread.getThreadId()))
                .sum();
    }
}
