package io.shardring.sample.local;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import redis.embedded.core.ExecutableProvider;

/** Finds programs to run. */
public final class Programs {
    private Programs() {}

    public static Optional<Path> onPath(String name) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(directory -> new File(directory, name))
                .filter(file -> file.isFile() && file.canExecute())
                .map(file -> file.toPath().toAbsolutePath())
                .findFirst();
    }

    /** {@code redis-server} on the PATH, else the build that embedded-redis bundles, unpacked below the directory. */
    static Path redisServer(Path directory) {
        return onPath("redis-server").orElseGet(() -> {
            try {
                File target = Files.createTempDirectory(directory, "bundled").toFile();
                return ExecutableProvider.newJarResourceProvider(target).get().toPath();
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot unpack the bundled Redis. Put redis-server on the PATH.", e);
            }
        });
    }
}
