package io.shardring.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A test's class running in a process of its own, which ends if it runs out of its small heap. */
public final class SmallJvm implements AutoCloseable {
    private final Path log = Files.createTempFile("shardring-jvm", ".log");
    private final Process process;

    public SmallJvm(int megabytes, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + megabytes + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Dio.netty.leakDetection.level=paranoid",
                "-Dio.netty.leakDetection.targetRecords=0",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    }

    /** Sends a line, and returns the line that answers it. */
    public String ask(String question) throws IOException {
        process.getOutputStream().write((question + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
        String answer = process.inputReader(UTF_8).readLine();
        assertThat(answer).as(log()).isNotNull();
        return answer;
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    /** Ends its input, and waits for it to end well. */
    public void assertEndsWell() throws IOException {
        process.getOutputStream().close();
        assertThat(process.onExit()).succeedsWithin(Duration.ofMinutes(2));
        String output = new String(process.getInputStream().readAllBytes(), UTF_8) + log();
        assertThat(process.exitValue()).as(output).isZero();
        assertThat(output).doesNotContain("LEAK", "SEVERE", "OutOf");
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Files.delete(log);
    }
}
