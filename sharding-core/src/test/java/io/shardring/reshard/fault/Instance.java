package io.shardring.reshard.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.settings.NodeSettings;
import io.shardring.testing.Signals;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A running {@link Application}, as the test sees it. Each order gives its answer. For any thread. */
final class Instance implements AutoCloseable {
    static final String DONE = "done";

    /** A paused process cannot notice that its input has ended. */
    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Process::destroyForcibly)));
    }

    private final String name;
    private final Process process;
    private final PrintStream orders;
    private final Queue<CompletableFuture<String>> unanswered = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<String> died = new CompletableFuture<>();

    /** The directory gets its log, and comes first on its class path. */
    Instance(String name, Path directory) {
        this.name = name;
        try {
            process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx96m",
                            "-XX:+UseSerialGC",
                            "-XX:TieredStopAtLevel=1",
                            "-XX:-UsePerfData",
                            "-Dio.lettuce.core.jfr=false",
                            "-Dio.netty.jfr.enabled=false",
                            "-cp",
                            directory + File.pathSeparator + System.getProperty("java.class.path"),
                            Application.class.getName(),
                            name)
                    .redirectError(directory.resolve(name + ".log").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RUNNING.add(process);
        orders = new PrintStream(process.getOutputStream(), true, UTF_8);
        CompletableFuture.runAsync(
                        () -> process.inputReader(UTF_8)
                                .lines()
                                .forEach(answer -> unanswered.remove().complete(answer)),
                        work -> new Thread(work, name).start())
                .whenComplete((ignored, failure) -> died.complete("died"));
    }

    String name() {
        return name;
    }

    CompletableFuture<String> join(List<NodeSettings> nodes) {
        return order("join " + Application.word(nodes));
    }

    /** Starts the workload. The number must differ between the processes of one history. */
    CompletableFuture<String> load(Path journal, Clock clock, int number, long seed) {
        return order("load " + clock.offset() + " " + number + " " + seed + " " + journal);
    }

    CompletableFuture<String> reshard(List<NodeSettings> nodes) {
        return order("reshard " + Application.word(nodes));
    }

    /** Whether it has answered every order, or died. */
    boolean isIdle() {
        return unanswered.isEmpty() || died.isDone();
    }

    CompletableFuture<String> reverse() {
        return order("reverse");
    }

    private synchronized CompletableFuture<String> order(String line) {
        CompletableFuture<String> answer = new CompletableFuture<>();
        unanswered.add(answer);
        orders.println(line);
        return answer.applyToEither(died, text -> text);
    }

    void freeze() {
        Signals.freeze(process);
    }

    void thaw() {
        Signals.thaw(process);
    }

    /** Ends it as a crash would. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        RUNNING.remove(process);
    }
}
