package io.shardring.sample.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/**
 * Starts servers that keep nothing, at any time until it is closed. Closing ends them and deletes their files. Any
 * thread may call it, so a shutdown hook can close it during a start.
 */
public final class LocalServers implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofSeconds(30);

    private final List<Process> processes = new ArrayList<>();
    private final Map<String, LocalServer> byAddress = new HashMap<>();
    private @Nullable Path directory;
    private @Nullable Path redisServer;
    private boolean closed;

    /** Starts an empty Redis on a free port, with extra command-line options, and waits until it serves. */
    public LocalServer startRedis(String name, String... options) {
        return startServer(name, List.of(options), "Ready to accept connections");
    }

    /** Waits until it has the primary's data. */
    LocalServer startReplica(String name, LocalServer primary) {
        return startServer(
                name,
                List.of("--replicaof", LocalServer.HOST, String.valueOf(primary.port())),
                "Finished with success");
    }

    /** Waits until it has found a replica. */
    LocalServer startSentinel(String name, String configuration) {
        try {
            // Sentinel keeps its state in this file, and does not start without one.
            Path file = Files.writeString(Files.createTempFile(directory(), "sentinel", ".conf"), configuration);
            return startServer(name, List.of(file.toString(), "--sentinel"), "+slave ");
        } catch (IOException e) {
            throw new ServerStartException(name, e);
        }
    }

    private synchronized LocalServer startServer(String name, List<String> arguments, String readyText) {
        if (redisServer == null) {
            redisServer = Programs.redisServer(directory());
        }
        int port = freePort();
        List<String> command = new ArrayList<>(List.of(redisServer.toString()));
        command.addAll(arguments);
        command.addAll(List.of("--bind", LocalServer.HOST, "--port", String.valueOf(port), "--save", ""));
        LocalServer server = new LocalServer(name, port, start(name, command, readyText));
        byAddress.put(server.address(), server);
        return server;
    }

    /** The Redis or Sentinel that was started at this {@code host:port}. It may have ended since. */
    public synchronized Optional<LocalServer> at(String address) {
        return Optional.ofNullable(byAddress.get(address));
    }

    /** Runs a command in a directory of its own, and waits until it has printed the given text. */
    public synchronized ProcessHandle start(String name, List<String> command, String readyText) {
        try {
            Path home = Files.createTempDirectory(directory(), "server");
            Path log = home.resolve("log");
            Process process = new ProcessBuilder(command)
                    .directory(home.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            processes.add(process);
            Instant deadline = Instant.now().plus(START_LIMIT);
            while (!Files.readString(log, ISO_8859_1).contains(readyText)) {
                if (process.waitFor(10, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
                    throw new IOException(command.get(0) + " printed:\n" + Files.readString(log, ISO_8859_1));
                }
            }
            return process.toHandle();
        } catch (IOException e) {
            throw new ServerStartException(name, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServerStartException(name, e);
        }
    }

    /** A directory for the servers' files, which is deleted with them. */
    public synchronized Path directory() {
        if (closed) {
            throw new IllegalStateException("The local servers have been stopped.");
        }
        if (directory == null) {
            try {
                directory = Files.createTempDirectory("shardring-sample");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return directory;
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        // They have nothing to save, and a frozen one would ignore a polite signal.
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        if (directory != null) {
            FileSystemUtils.deleteRecursively(directory.toFile());
        }
    }
}
