package io.shardring.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.testing.Programs;
import io.shardring.testing.RedisServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Needs SIGTERM and a shell")
class StartAndStopTest {
    @TempDir
    Path directory;

    @Test
    void itServesWithNoRedisInstalledAndLeavesNothingBehind() throws IOException {
        // embedded-redis picks its build with this program.
        writeProgram("uname", "exec '" + Programs.require("uname") + "' \"$@\"");

        try (RunningSample sample = new RunningSample(directory, Map.of("PATH", directory.toString()))) {
            sample.send("PUT", "/users/1", "{\"name\": \"Ada\"}");
            assertThat(sample.get("/users/1").path("name").asString()).isEqualTo("Ada");

            sample.stop();

            assertNothingIsLeft(sample);
        }
    }

    @Test
    void aBusyPortIsExplainedAndLeavesNothingBehind() throws IOException {
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
                RunningSample sample = new RunningSample(directory, Map.of(), "--server.port=" + busy.getLocalPort())) {
            assertThat(sample.output()).contains("another program uses port " + busy.getLocalPort(), "--server.port=");
            assertThat(sample.exitCode()).isNotZero();
            assertNothingIsLeft(sample);
        }
    }

    @Test
    void aBrokenRedisOnThePathIsReportedInItsOwnWords() throws IOException {
        writeProgram("redis-server", "echo libssl is missing");

        try (RunningSample sample = new RunningSample(directory, Map.of("PATH", directory.toString()))) {
            assertThat(sample.output()).contains("libssl is missing", "Put a working redis-server on the PATH");
            assertThat(sample.temporaryFiles()).isEmptyDirectory();
        }
    }

    @Test
    void listedNodesAreUsedAndADeadOneIsNamed() throws IOException {
        try (RedisServers servers = RedisServers.start(2);
                RunningSample sample = new RunningSample(directory, Map.of(), asArguments(servers.properties()))) {
            sample.send("PUT", "/users/1", "{\"name\": \"Ada\"}");
            String node = sample.get("/actuator/shardring/locate?key=user:1")
                    .path("node")
                    .asString();
            assertThat(servers.get(node).direct().hget("user:1", "name")).isEqualTo("Ada");
            assertThat(sample.children()).isEmpty();
            assertThat(sample.send("POST", "/grow").statusCode()).isEqualTo(409);

            servers.get(node).kill();

            HttpResponse<String> response = sample.send("GET", "/users/1");
            assertThat(response.statusCode()).isEqualTo(503);
            assertThat(response.body()).contains("Node \\\"" + node + "\\\"");
            HttpResponse<String> load = sample.send("POST", "/load?count=100");
            assertThat(load.statusCode()).isEqualTo(503);
            assertThat(load.body()).contains("Node \"" + node + "\"");
        }
    }

    private void writeProgram(String name, String script) throws IOException {
        Path program = Files.writeString(directory.resolve(name), "#!/bin/sh\n" + script + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
    }

    private static String[] asArguments(String[] properties) {
        return Arrays.stream(properties).map(property -> "--" + property).toArray(String[]::new);
    }

    private static void assertNothingIsLeft(RunningSample sample) {
        assertThat(sample.children()).hasSizeGreaterThanOrEqualTo(3).noneMatch(ProcessHandle::isAlive);
        assertThat(sample.temporaryFiles()).isEmptyDirectory();
    }
}
