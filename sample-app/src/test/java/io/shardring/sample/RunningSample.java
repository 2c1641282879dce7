package io.shardring.sample;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The sample in a JVM of its own, as a user runs it. */
final class RunningSample implements AutoCloseable {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final Pattern URL = Pattern.compile("running at (http://[0-9.:]+)");

    private final Process process;
    private final Path log;
    private final Path temporaryFiles;
    private final Set<ProcessHandle> children = new HashSet<>();

    /** Returns once the sample serves, or has ended. */
    RunningSample(Path directory, Map<String, String> environment, String... arguments) throws IOException {
        log = directory.resolve("log");
        temporaryFiles = Files.createDirectory(directory.resolve("tmp"));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temporaryFiles, "-Dserver.port=0"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), SampleApplication.class.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        // The developer's own nodes must not get the tests' data.
        builder.environment().keySet().removeIf(name -> name.startsWith("SHARDING_"));
        builder.environment().putAll(environment);
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        await().atMost(Duration.ofSeconds(100)).until(() -> {
            boolean settled = !process.isAlive() || output().contains("Press Ctrl-C");
            process.children().forEach(children::add);
            return settled;
        });
    }

    String output() {
        try {
            return Files.readString(log, ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every process that the sample was seen to have while it started. */
    Set<ProcessHandle> children() {
        return children;
    }

    Path temporaryFiles() {
        return temporaryFiles;
    }

    int exitCode() {
        return process.exitValue();
    }

    HttpResponse<String> send(String method, String path, String body) {
        Matcher url = URL.matcher(output());
        assertThat(url.find()).as(this::output).isTrue();
        HttpRequest request = HttpRequest.newBuilder(URI.create(url.group(1) + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    HttpResponse<String> send(String method, String path) {
        return send(method, path, "");
    }

    JsonNode get(String path) {
        HttpResponse<String> response = send("GET", path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return JsonMapper.shared().readTree(response.body());
    }

    /** Sends SIGTERM, and waits for the end. */
    void stop() {
        process.destroy();
        process.onExit().join();
    }

    @Override
    public void close() {
        stop();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
