package io.shardring.spring.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.Nutcracker;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports the file that a real twemproxy runs with. */
class NutcrackerCommandTest {
    private static final int KEYS = 300;

    @Test
    void importedSettingsFindEveryKeyThoughTheProxyIgnoredItsDatabase(@TempDir Path folder) throws Exception {
        int port = RedisServer.freePort();
        try (RedisServers servers = RedisServers.start(3, "--requirepass", "0077")) {
            Path file = Files.writeString(folder.resolve("nutcracker.yml"), """
                    alpha:
                      listen: 127.0.0.1:%d
                      redis: true
                      redis_auth: 0077
                      redis_db: 2
                      hash: murmur
                      hash_tag: "::"
                      servers:
                        - LocalHost:%d:2
                        - 127.0.0.1:%d:1 two
                        - 127.0.0.1:%d:3
                    """.formatted(
                            port,
                            servers.get("a").port(),
                            servers.get("b").port(),
                            servers.get("c").port()));
            try (Nutcracker proxy = new Nutcracker(file)) {
                writeThrough(port);
            }

            Run imported = Run.of("import", "twemproxy", file.toString());
            Run verified = Run.piped(imported.out(), "verify", "-", "--REDIS_PASSWORD=0077");

            assertThat(verified.out()).contains("All " + KEYS + " keys");
            assertThat(verified.code()).isZero();
        }
    }

    /** Without Lettuce, whose handshake twemproxy does not know. */
    private static void writeThrough(int port) throws IOException {
        try (Socket socket = await().ignoreExceptions().until(() -> new Socket("127.0.0.1", port), Objects::nonNull)) {
            socket.setSoTimeout(10_000);
            send(socket, "AUTH", "0077");
            for (int id = 0; id < KEYS; id++) {
                send(socket, "SET", "user:" + id + ":name", "x");
            }
        }
    }

    private static void send(Socket socket, String... words) throws IOException {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            request.append('$')
                    .append(word.length())
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
        socket.getOutputStream().write(request.toString().getBytes(StandardCharsets.UTF_8));
        assertThat(socket.getInputStream().readNBytes(5)).asString().isEqualTo("+OK\r\n");
    }
}
