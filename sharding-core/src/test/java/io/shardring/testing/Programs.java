package io.shardring.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;
import redis.embedded.core.ExecutableProvider;

/** Finds the programs that tests run. */
public final class Programs {
    /** Names the server that tests run, in place of the one on the PATH. */
    private static final String SERVER_VARIABLE = "SHARDRING_TEST_SERVER";

    private static Path server;

    private Programs() {}

    /** The chosen server, else {@code redis-server} on the PATH, else the build that embedded-redis bundles. */
    public static synchronized Path redisServer() {
        if (server == null) {
            server = Optional.ofNullable(System.getenv(SERVER_VARIABLE))
                    .map(Path::of)
                    .or(() -> onPath("redis-server"))
                    .orElseGet(Programs::bundledServer);
        }
        return server;
    }

    /** Finds an extra program on the PATH. Without it the test is skipped, or fails when {@code CI} is set. */
    public static Path require(String name) {
        Optional<Path> program = onPath(name);
        assumeAvailable(program.isPresent(), name + " is not on the PATH");
        return program.orElseThrow();
    }

    /** Skips the test with this message if something that it needs is missing, or fails it when {@code CI} is set. */
    public static void assumeAvailable(boolean available, String message) {
        if (!available && System.getenv("CI") != null) {
            throw new AssertionError(message);
        }
        Assumptions.assumeTrue(available, message);
    }

    public static Optional<Path> onPath(String name) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Path bundledServer() {
        try {
            return ExecutableProvider.newJarResourceProvider().get().toPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
