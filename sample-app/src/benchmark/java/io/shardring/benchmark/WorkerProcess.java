package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs and directs a {@link Worker}. With a JVM each, no contender shapes how another's code is compiled. */
final class WorkerProcess implements AutoCloseable {
    private final Contender contender;
    private final Process process;
    private final PrintWriter requests;
    private final BufferedReader replies;
    private String task = "starting";
    private boolean cold = true;

    WorkerProcess(Contender contender, Options options) {
        this(contender, options.java(), options.jvmOptions(), Worker.class, List.of(contender.id()));
    }

    /** Runs another main class that replies as a worker does. */
    WorkerProcess(Contender contender, List<String> jvmOptions, Class<?> main, List<String> arguments) {
        this(contender, javaIn(System.getProperty("java.home")), jvmOptions, main, arguments);
    }

    private WorkerProcess(
            Contender contender, Path java, List<String> jvmOptions, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(java.toString());
        command.addAll(jvmOptions);
        command.add(main.getName());
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        try {
            this.process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.contender = contender;
        this.requests = new PrintWriter(process.outputWriter(UTF_8), true);
        this.replies = process.inputReader(UTF_8);
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    }

    static Path javaIn(String jdk) {
        return Path.of(jdk, "bin", "java");
    }

    /** Waits until a {@link Worker} has started. */
    Runtime.Version awaitJava() {
        return Runtime.Version.parse(reply());
    }

    /** Does not wait: {@link #awaitReady} does. */
    void connect(String addresses) {
        task = "connecting";
        requests.println(Worker.CONNECT + addresses);
    }

    void disconnect() {
        task = "disconnecting";
        requests.println(Worker.DISCONNECT);
        reply();
    }

    void awaitReady() {
        reply();
    }

    /** Whether it has yet to run any workload. */
    boolean isCold() {
        return cold;
    }

    void prepare(Workload workload) {
        task = "running " + workload.name();
        requests.println(Worker.PREPARE + workload.name());
        reply();
    }

    Measurement measure(Duration duration) {
        cold = false;
        requests.println(Worker.MEASURE + duration);
        return Measurement.parse(reply());
    }

    /** The only reply of a JVM that does one task and ends. */
    String result(String itsTask) {
        task = itsTask;
        return reply();
    }

    private String reply() {
        try {
            for (String line = replies.readLine(); line != null; line = replies.readLine()) {
                if (line.startsWith(Worker.REPLY)) {
                    return line.substring(Worker.REPLY.length());
                }
                System.err.println(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new BenchmarkException(contender.title() + " failed while " + task + ". Its error is above.");
    }

    /** Lets the JVM end by itself, so that a profiler can write its file. */
    @Override
    public void close() {
        requests.close();
        replies.lines().forEach(System.err::println);
        process.onExit().join();
    }
}
