package io.shardring.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** A real server on a free loopback port, which a test can stop, freeze and start again. */
public final class RedisServer implements AutoCloseable {
    private static final RedisClient CLIENT = RedisClient.create();
    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();
    private static final Set<Integer> PORTS_GIVEN_OUT = ConcurrentHashMap.newKeySet();

    static {
        CLIENT.setOptions(ClientOptions.builder().autoReconnect(false).build());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Process::destroyForcibly)));
    }

    private final int port = freePort();
    private final List<String> options;
    private final Path directory;
    private Process process;
    private StatefulRedisConnection<String, String> connection;

    private final boolean sentinel;

    private RedisServer(List<String> options, boolean sentinel) throws IOException {
        this.sentinel = sentinel;
        this.options = options;
        this.directory = Files.createTempDirectory("shardring-redis");
    }

    /** Starts a server with extra command-line options, such as {@code "--requirepass", "secret"}. */
    public static RedisServer start(String... options) {
        return start(List.of(options), null);
    }

    /** Starts a Sentinel with these lines of configuration. A line {@code requirepass secret} is understood. */
    public static RedisServer sentinel(String... configuration) {
        List<String> login = Stream.of(configuration)
                .filter(line -> line.startsWith("requirepass "))
                .flatMap(line -> Stream.of(("--" + line).split(" ")))
                .toList();
        return start(login, List.of(configuration));
    }

    private static RedisServer start(List<String> options, List<String> sentinelConfiguration) {
        try {
            RedisServer server = new RedisServer(options, sentinelConfiguration != null);
            if (server.sentinel) {
                Files.write(server.directory.resolve("sentinel.conf"), sentinelConfiguration);
            }
            server.restart();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A loopback port that nothing listens on. It is below the range that outgoing connections take theirs from. */
    public static int freePort() {
        while (true) {
            // Two JVMs run the tests at once. One takes the even ports, and the other the odd ones.
            int port = 2 * ThreadLocalRandom.current().nextInt(5_000, 11_000) + Integer.getInteger("fork", 0) % 2;
            if (PORTS_GIVEN_OUT.add(port) && canBind(port)) {
                return port;
            }
        }
    }

    private static boolean canBind(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    public int port() {
        return port;
    }

    /** {@code 127.0.0.1:port}. */
    public String address() {
        return "127.0.0.1:" + port;
    }

    /** A plain connection to this server alone, for looking behind the ring. */
    public synchronized RedisCommands<String, String> direct() {
        if (connection == null || !connection.isOpen()) {
            connection = connect(StringCodec.UTF8);
        }
        return connection.sync();
    }

    /** A new plain connection, which the caller closes. */
    public <K, V> StatefulRedisConnection<K, V> connect(RedisCodec<K, V> codec) {
        return CLIENT.connect(codec, uri());
    }

    /** A new plain subscriber connection, which the caller closes. */
    public StatefulRedisPubSubConnection<String, String> connectPubSub() {
        return CLIENT.connectPubSub(uri());
    }

    private RedisURI uri() {
        RedisURI.Builder uri = RedisURI.Builder.redis("127.0.0.1", port);
        int password = options.indexOf("--requirepass");
        return (password < 0 ? uri : uri.withPassword(options.get(password + 1).toCharArray())).build();
    }

    /** The users' keys on this server, without the ring's own. */
    public List<String> keys() {
        return direct().keys("*").stream()
                .filter(key -> !key.startsWith("__ring__:"))
                .toList();
    }

    /** One field of {@code INFO}, or null if the server has no such field. */
    public String info(String field) {
        return direct().info("everything")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse(null);
    }

    public int majorVersion() {
        return Integer.parseInt(info("redis_version").split("\\.")[0]);
    }

    /** Starts the server on its port, empty unless it has saved a snapshot. Kills it first if it runs. */
    public synchronized void restart() {
        kill();
        List<String> command = new ArrayList<>(List.of(Programs.redisServer().toString()));
        command.addAll(
                sentinel
                        ? List.of(directory.resolve("sentinel.conf").toString(), "--sentinel")
                        : List.of("--save", ""));
        command.addAll(List.of("--port", "" + port, "--bind", "127.0.0.1", "--dir", directory.toString()));
        command.addAll(options);
        Path log = directory.resolve("log");
        try {
            process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RUNNING.add(process);
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    boolean alive = process.isAlive();
                    String output = Files.readString(log, ISO_8859_1);
                    assertThat(alive).as(output).isTrue();
                    return output.contains(sentinel ? "Sentinel ID is" : "Ready to accept connections");
                });
    }

    /** Ends the process as a crash would. */
    public synchronized void kill() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
        if (process != null) {
            process.destroyForcibly().onExit().join();
            RUNNING.remove(process);
            process = null;
        }
    }

    /** Makes the server silent, with its sockets open. */
    public void freeze() {
        Signals.freeze(process);
    }

    public void thaw() {
        Signals.thaw(process);
    }

    @Override
    public void close() {
        kill();
        try (Stream<Path> files = Files.walk(directory)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
