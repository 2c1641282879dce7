package io.shardring.testing;

import static org.awaitility.Awaitility.await;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.shardring.Shardring;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A ring of three servers for one test class, emptied before each test. For a static {@code @RegisterExtension}. */
public final class TestRing implements BeforeEachCallback, AfterAllCallback {
    private final UnaryOperator<ShardringSettings.Builder> settings;
    private RedisServers servers;
    private Shardring ring;
    private RedisCommands<String, String> redis;

    public TestRing() {
        this(UnaryOperator.identity());
    }

    public TestRing(UnaryOperator<ShardringSettings.Builder> settings) {
        this.settings = settings;
    }

    /** A wait that looks often. */
    public static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(20));
    }

    /** Runs the tasks at once, each on its own thread. Gives each one's result, or the message of Redis's error. */
    public static List<Object> inParallel(Supplier<?>... tasks) {
        Phaser start = new Phaser(tasks.length);
        List<CompletableFuture<Object>> results = Arrays.stream(tasks)
                .map(task -> CompletableFuture.<Object>supplyAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            try {
                                return task.get();
                            } catch (RedisCommandExecutionException e) {
                                return e.getMessage();
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        if (servers == null) {
            // A server ends a blocked command's wait on its next tick.
            servers = RedisServers.start(3, "--hz", "500");
            ring = another();
        }
        redis = ring.connect().sync();
        eventually().ignoreExceptions().until(() -> redis.flushdb().equals("OK"));
    }

    /** A second instance on the same servers, which the caller closes. */
    public Shardring another() {
        return Shardring.create(settings.apply(servers.settings()).build());
    }

    public Shardring ring() {
        return ring;
    }

    public RedisServers servers() {
        return servers;
    }

    /** The test's own connection to the ring. */
    public RedisCommands<String, String> redis() {
        return redis;
    }

    /** A key with this prefix that belongs to the named node. */
    public String keyOn(String node, String prefix) {
        return IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> prefix + ":" + i)
                .filter(key -> ring.locate(key).node().equals(node))
                .findFirst()
                .orElseThrow();
    }

    /** Sends words as they are, and returns the reply's parts or throws its error. */
    public List<Object> send(String... words) {
        RawCommand command = new RawCommand(Action.of(words));
        return ring.connect(ByteArrayCodec.INSTANCE).sync().dispatch(command, command.output(), command.arguments());
    }

    /** Every key on every server, the ring's own too. */
    public List<String> storedKeys() {
        return servers.all().stream()
                .flatMap(server -> server.direct().keys("*").stream())
                .toList();
    }

    /** The sum of an {@code INFO} field over the servers. */
    public long total(String field) {
        return servers.all().stream()
                .mapToLong(server -> Long.parseLong(server.info(field)))
                .sum();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (servers != null) {
            ring.close();
            servers.close();
            servers = null;
        }
    }
}
