package io.shardring.benchmark;

import static io.shardring.sample.local.LocalServer.HOST;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.sample.local.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/** Runs {@code redis-benchmark} against one proxy. It takes a count and no time, so the last rate sets the next count. */
final class ProxyDriver {
    static final int CLIENTS = 50;

    private static final int KEYS = 10_000;
    private static final int BATCH = 100;
    private static final int PATIENCE_SECONDS = 60;

    private final String title;
    private final int port;
    private final Path log;
    private double lastRate;

    ProxyDriver(String title, int port, Path log) {
        this.title = title;
        this.port = port;
        this.log = log;
    }

    static Path program() {
        return Programs.onPath("redis-benchmark")
                .orElseThrow(() -> new BenchmarkException("redis-benchmark is not on the PATH."));
    }

    String title() {
        return title;
    }

    /** Writes every key that redis-benchmark can pick, so that no GET misses. */
    void fill(int valueBytes) {
        String value = "x".repeat(valueBytes);
        try (Jedis client = new Jedis(HOST, port)) {
            for (int first = 0; first < KEYS; first += BATCH) {
                Pipeline pipeline = client.pipelined();
                batch(first).forEach(key -> pipeline.set(key, value));
                pipeline.sync();
            }
        }
    }

    /** redis-benchmark stops at an error, but takes any other reply. */
    void check(int valueBytes) {
        try (Jedis client = new Jedis(HOST, port)) {
            for (int first = 0; first < KEYS; first += BATCH) {
                Pipeline pipeline = client.pipelined();
                batch(first).forEach(pipeline::get);
                if (!pipeline.syncAndReturnAll().stream()
                        .allMatch(reply -> reply instanceof String value && value.length() == valueBytes)) {
                    throw new BenchmarkException(title + " gave a value that does not have " + valueBytes + " bytes.");
                }
            }
        }
    }

    private static List<String> batch(int first) {
        return IntStream.range(first, first + BATCH)
                .mapToObj(number -> String.format(Locale.ROOT, "key:%012d", number))
                .toList();
    }

    /** Returns the rate that it has reached by the end. */
    double warmUp(ProxyCase task, Duration duration) {
        long end = System.nanoTime() + duration.toNanos();
        lastRate = 0;
        do {
            measure(task, duration.dividedBy(2));
        } while (System.nanoTime() < end - duration.toNanos() / 4);
        return lastRate;
    }

    Measurement measure(ProxyCase task, Duration duration) {
        long round = (long) CLIENTS * task.pipeline();
        long requests = round * Math.max(2, Math.round(lastRate * (double) duration.toMillis() / 1e3 / (double) round));
        ProcessBuilder command = new ProcessBuilder(program().toString(), "--csv", "-h", HOST, "-t", task.command());
        command.command().addAll(List.of("-p", "" + port, "-c", "" + CLIENTS, "-r", "" + KEYS, "-n", "" + requests));
        command.command().addAll(List.of("-d", "" + task.valueBytes(), "-P", "" + task.pipeline()));
        String output = run(command, duration.toSeconds() * 10 + PATIENCE_SECONDS);
        // The columns are the test, the rate, and in milliseconds the mean, least, p50, p95, p99 and most.
        String[] row = output.substring(output.stripTrailing().lastIndexOf('\n') + 1)
                .replace("\"", "")
                .split(",", -1);
        // It times in milliseconds, so a very short run has no rate.
        lastRate = row[1].equals("inf") ? (double) requests * 1e3 : Double.parseDouble(row[1]);
        return new Measurement(lastRate, Math.round(Double.parseDouble(row[6]) * 1e6));
    }

    private String run(ProcessBuilder command, long limitSeconds) {
        try {
            Process process = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                process.onExit().orTimeout(limitSeconds, TimeUnit.SECONDS).join();
            } catch (CompletionException e) {
                process.destroyForcibly();
                throw new BenchmarkException("redis-benchmark got stuck on " + title + ".");
            }
            String output = Files.readString(log, UTF_8);
            if (process.exitValue() != 0) {
                throw new BenchmarkException("redis-benchmark failed on " + title + ":\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
