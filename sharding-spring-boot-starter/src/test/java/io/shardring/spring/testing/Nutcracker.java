package io.shardring.spring.testing;

import io.shardring.testing.Programs;
import io.shardring.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Path;

/** A real twemproxy, until it is closed. It may need a moment before it listens. */
public final class Nutcracker implements AutoCloseable {
    private final Process process;

    public Nutcracker(Path settings) throws IOException {
        String program = Programs.require("nutcracker").toString();
        String statsPort = Integer.toString(RedisServer.freePort());
        process = new ProcessBuilder(program, "-c", settings.toString(), "-a", "127.0.0.1", "-s", statsPort)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
