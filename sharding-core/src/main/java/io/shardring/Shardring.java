package io.shardring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.shardring.error.CommandRefusedException;
import io.shardring.lettuce.ConnectionTrait;
import io.shardring.lettuce.RoutedClient;
import io.shardring.node.Dialer;
import io.shardring.node.Node;
import io.shardring.placement.PlacementType;
import io.shardring.placement.RingMap;
import io.shardring.placement.Scheme;
import io.shardring.proxy.RedisProxy;
import io.shardring.reshard.Coordinator;
import io.shardring.reshard.Resharding;
import io.shardring.resp.Bytes;
import io.shardring.ring.Ring;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Topology;
import io.shardring.routing.Router;
import io.shardring.settings.ProxySettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.verify.Verification;
import io.shardring.verify.Verifier;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Many plain Redis servers as one, through Lettuce's own API. Create one for the application; any thread may use it.
 *
 * <pre>{@code
 * try (Shardring ring = Shardring.create("10.0.0.1:6379", "10.0.0.2:6379")) {
 *     ring.connect().sync().set("user:1", "hello");
 * }
 * }</pre>
 */
public final class Shardring implements AutoCloseable {
    private final ShardringSettings settings;
    private final Dialer dialer;
    private final Ring ring;
    private final Router router;
    private final Coordinator coordinator;
    private final Resharding resharding;
    private final StatusProbe probe;
    private final Lookout lookout;
    private final RoutedClient client;
    private final List<RedisProxy> proxies = new CopyOnWriteArrayList<>();
    private final AtomicBoolean closing = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    private Shardring(ShardringSettings settings) {
        this.settings = settings;
        dialer = new Dialer(settings);
        try {
            // This runs a custom placement's code.
            ring = new Ring(settings, dialer);
        } catch (RuntimeException e) {
            dialer.shutDown();
            throw e;
        }
        router = new Router(ring);
        coordinator = new Coordinator(ring);
        resharding = new Resharding(ring, coordinator);
        probe = new StatusProbe(ring, resharding, router.hotKeys());
        lookout = new Lookout(ring, probe);
        client = new RoutedClient(router, dialer.resources(), this::closeAsync);
        ring.start();
    }

    /**
     * Starts a ring, and waits for its first contact with the nodes. If they are unreachable it goes on trying in the
     * background, and checks them when they answer.
     *
     * @throws io.shardring.settings.InvalidSettingsException if the settings would hide keys that are on the nodes
     */
    public static Shardring create(ShardringSettings settings) {
        Shardring created = new Shardring(settings);
        try {
            created.coordinator.start();
            return created;
        } catch (RuntimeException e) {
            created.close();
            throw e;
        }
    }

    /** Starts a ring of these addresses, with default settings. */
    public static Shardring create(String... nodes) {
        return create(ShardringSettings.builder().nodes(nodes).build());
    }

    /** A connection for text keys and values. */
    public StatefulRedisConnection<String, String> connect() {
        return connect(StringCodec.UTF8);
    }

    /** A connection to the whole ring. It opens no socket, so it is cheap. */
    public <K, V> StatefulRedisConnection<K, V> connect(RedisCodec<K, V> codec, ConnectionTrait... traits) {
        return client.open(codec, traits);
    }

    /** A connection that can subscribe. Its first subscription opens a socket to each node. */
    public <K, V> StatefulRedisPubSubConnection<K, V> connectPubSub(RedisCodec<K, V> codec) {
        return client.connectPubSub(codec);
    }

    /** For libraries that want a Lettuce client. Its connections lead to the ring, and shutting it down closes that. */
    public RedisClient client() {
        return client;
    }

    public ShardringSettings settings() {
        return settings;
    }

    /** Where the key with these UTF-8 bytes belongs. */
    public KeyLocation locate(String key) {
        return locate(key.getBytes(UTF_8));
    }

    /**
     * Where the key belongs. It asks no node.
     *
     * @throws CommandRefusedException if the placement has no node for it
     */
    public KeyLocation locate(byte[] key) {
        Bytes bytes = Bytes.of(key);
        Topology topology = ring.topology();
        topology.requirePlace(bytes);
        Node node = topology.owner(bytes);
        Scheme scheme = topology.record().to().scheme();
        double position = topology.placement().position(bytes);
        return new KeyLocation(
                node.name(),
                node.config().address().url(),
                topology.placement().tag(bytes).text(),
                position,
                scheme.type() == PlacementType.SLOTS ? (int) (position * scheme.slots()) : null);
    }

    /** Who owns which part of the ring, and during a move, who did. It asks no node. */
    public RingMap map() {
        Topology topology = ring.topology();
        RingRecord record = topology.record();
        return topology.isStable()
                ? RingMap.of(record.to(), topology.placement())
                : RingMap.ofChange(record.from(), topology.sourcePlacement(), record.to(), topology.placement());
    }

    /** Asks every node how it is, and waits at most the timeout. A node that does not answer is reported as down. */
    public RingStatus status() {
        return probe.take(settings.statusWait()).join();
    }

    /**
     * The ring's state for people who watch it. It waits a tenth of a second at most, and a slower node keeps its last
     * answer. Callers share the answers, so the nodes are asked about once a second however often this is called.
     *
     * @param fresh asks the nodes in any case, as after a change
     */
    public Overview overview(boolean fresh) {
        if (fresh) {
            lookout.forget();
        }
        return lookout.overview().join();
    }

    /** Gives the listener the nodes soon, and again after each change of layout. It runs on the event loop, and must not block. */
    public void watchNodes(Consumer<List<LiveNode>> listener) {
        ring.follow(topology -> listener.accept(topology.nodes().stream()
                .map(node -> new LiveNode(node.name(), node::isUp, node.traffic()))
                .toList()));
    }

    /**
     * Scans every node for keys that are not where the layout would look, and blocks until that is done. It writes nothing.
     *
     * @param progress hears how far it is, four times a second, on the caller's thread
     */
    public Verification verify(Consumer<Verification> progress) {
        return Verifier.run(ring, progress);
    }

    /**
     * Scans every node for the keys that take the most memory, and blocks until that is done. It writes nothing.
     *
     * @param progress hears how far it is, four times a second, on the caller's thread
     */
    public BigKeys findBigKeys(Consumer<BigKeys> progress) {
        return BigKeyScan.run(ring, progress);
    }

    /** Why every command is refused until the settings are changed, or null. Unreachable nodes are no such reason. */
    public @Nullable String refusal() {
        return ring.problem() instanceof CommandRefusedException refused ? refused.getMessage() : null;
    }

    /**
     * Opens a port that speaks the Redis protocol, for clients in any language. It closes with the ring at the latest.
     *
     * @throws io.shardring.settings.InvalidSettingsException if it needs a password and has none, or cannot listen
     */
    public RedisProxy openProxy(ProxySettings port) {
        RedisProxy proxy = new RedisProxy(ring, router, port);
        proxies.add(proxy);
        return proxy;
    }

    /** Adds, removes and reweights nodes while the ring serves. */
    public Resharding resharding() {
        return resharding;
    }

    /** Lets calls in flight finish, ends those that block, and frees every socket and thread. */
    @Override
    public void close() {
        CompletableFuture<Void> done = closeAsync();
        if (!router.isOwnThread()) {
            done.join();
        }
    }

    private CompletableFuture<Void> closeAsync() {
        if (closing.compareAndSet(false, true)) {
            // On a thread of its own, because the caller may be one of those that it waits for.
            closed.completeAsync(
                    () -> {
                        proxies.forEach(RedisProxy::close);
                        coordinator.stop();
                        router.close();
                        dialer.shutDown();
                        return null;
                    },
                    work -> new Thread(work, "shardring-close").start());
        }
        return closed;
    }
}
