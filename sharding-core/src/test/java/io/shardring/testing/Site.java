package io.shardring.testing;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.shardring.RingStatus;
import io.shardring.Shardring;
import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import io.shardring.reshard.ReshardRequest;
import io.shardring.resp.Bytes;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Four new servers for each test, and the instances that the test starts on them. For a {@code @RegisterExtension}
 * field. A layout is written as the nodes' names, each as often as its weight: {@code "abbc"}.
 */
public final class Site implements AfterEachCallback {
    /** How many keys {@link #fill} writes. */
    public static final int KEYS = 3000;

    /** So slow that a move of a filled ring stays open until {@link #finish}. */
    public static final ReshardSettings SLOW = ReshardSettings.DEFAULTS.withKeysPerSecond(30);

    public static final ReshardOverrides FORCE = new ReshardOverrides(true, false, Set.of());
    public static final ReshardOverrides OFFLINE = new ReshardOverrides(false, true, Set.of());

    private final String[] options;
    private final List<Shardring> instances = new CopyOnWriteArrayList<>();
    private final List<RedisServer> spares = new ArrayList<>();
    private RedisServers servers;

    /** The options are for each server's command line. */
    public Site(String... options) {
        this.options = options;
    }

    public synchronized RedisServers servers() {
        if (servers == null) {
            servers = RedisServers.start(4, options);
        }
        return servers;
    }

    public RedisServer server(String name) {
        return servers().get(name);
    }

    public RedisCommands<String, String> direct(String name) {
        return server(name).direct();
    }

    /** One more server. */
    public RedisServer spare(String... itsOptions) {
        RedisServer spare = RedisServer.start(itsOptions);
        spares.add(spare);
        return spare;
    }

    /** One more server, started from a snapshot of the named one. */
    public RedisServer copyOf(String name) {
        direct(name).save();
        return spare("--dir", direct(name).configGet("dir").get("dir"));
    }

    public static NodeSettings node(String name, RedisServer server) {
        return NodeSettings.of(server.address()).named(name);
    }

    public List<NodeSettings> nodes(String layout) {
        return members(layout).stream()
                .map(member -> node(member.name(), server(member.name())).weighted(member.weight()))
                .toList();
    }

    private static List<Layout.Member> members(String layout) {
        return layout.chars()
                .distinct()
                .mapToObj(Character::toString)
                .map(name -> new Layout.Member(name, layout.split(name, -1).length - 1))
                .toList();
    }

    public ShardringSettings.Builder settings(String layout) {
        ShardringSettings.Builder settings = ShardringSettings.builder().timeout(Duration.ofSeconds(20));
        nodes(layout).forEach(settings::node);
        return settings;
    }

    public ReshardRequest to(String layout) {
        return ReshardRequest.to(nodes(layout));
    }

    /** An instance that is closed after the test, unless the test does that sooner. */
    public Shardring start(ShardringSettings.Builder settings) {
        Shardring instance = Shardring.create(settings.build());
        instances.add(instance);
        return instance;
    }

    public Shardring start(String layout) {
        return start(settings(layout));
    }

    /** A filled ring whose moves stay open. */
    public Shardring startSlow(String layout) {
        return fill(start(settings(layout).reshard(SLOW)));
    }

    /** Moves to the layout, and waits for the end. */
    public void reshard(Shardring ring, String layout) {
        awaitRevision(ring, ring.resharding().reshard(to(layout)).revision());
    }

    /** Starts a move and pauses it. */
    public void hold(Shardring ring, String layout) {
        ring.resharding().reshard(to(layout));
        ring.resharding().pause();
    }

    /** Ends a slow move early, by using every key. */
    public static void finish(Shardring ring) {
        RedisCommands<String, String> redis = ring.connect().sync();
        ring.resharding().resume();
        int revision = ring.status().revision();
        redis.exists(
                ScanIterator.scan(redis, ScanArgs.Builder.limit(KEYS)).stream().toArray(String[]::new));
        awaitRevision(ring, revision);
    }

    /** A rollout tries again after ten times as long as its last try took, which is long on a busy machine. */
    private static ConditionFactory patiently() {
        return eventually().pollInterval(Duration.ofMillis(10)).atMost(Duration.ofMinutes(1));
    }

    /** Waits until the ring is stable at this revision. */
    public static void awaitRevision(Shardring ring, int revision) {
        patiently().untilAsserted(() -> {
            RingStatus status = ring.status();
            assertThat(status.phase() + " " + status.revision())
                    .as("%s", status)
                    .isEqualTo("STABLE " + revision);
        });
    }

    /** Waits until the instance says this about its reshard. */
    public static void awaitMessage(Shardring ring, String... parts) {
        patiently()
                .untilAsserted(() -> assertThat(ring.resharding().status())
                        .isNotNull()
                        .satisfies(status -> assertThat(status.message()).contains(parts)));
    }

    public static List<String> filledKeys() {
        return IntStream.range(0, KEYS).mapToObj(i -> "key:" + i).toList();
    }

    /** Writes keys that hold their own names. */
    public static Shardring fill(Shardring ring) {
        ring.connect().sync().mset(filledKeys().stream().collect(Collectors.toMap(key -> key, key -> key)));
        return ring;
    }

    public static void assertFilled(Shardring ring) {
        assertThat(ring.connect().sync().mget(filledKeys().toArray(String[]::new)))
                .allMatch(entry -> entry.getKey().equals(entry.getValueOrElse(null)));
    }

    /** The filled keys are all there, and the invariants hold. */
    public void assertIntact(Shardring ring) {
        assertFilled(ring);
        Invariants.assertEachKeyLivesOnlyOnItsOwner(ring, servers());
    }

    /** A hash tag, with its braces, that the first layout gives to one node and the second to another. */
    public static String movingTag(String from, String to) {
        return IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> "{t" + i + "}")
                .filter(tag -> !owners(from).apply(tag).equals(owners(to).apply(tag)))
                .findFirst()
                .orElseThrow();
    }

    /** Gives each key's node under a layout. */
    public static UnaryOperator<String> owners(String layout) {
        Layout ring = new Layout(Scheme.ring(Scheme.DEFAULT_VIRTUAL_NODES), members(layout));
        Placement placement = ring.placement();
        return key -> ring.names().get(placement.owner(Bytes.of(key)));
    }

    /** Collects each message on these channels, as its channel, a space and its text. */
    public static Queue<String> listen(Shardring ring, String pattern) {
        Queue<String> received = new ConcurrentLinkedQueue<>();
        StatefulRedisPubSubConnection<String, String> subscriber = ring.connectPubSub(StringCodec.UTF8);
        subscriber.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(String matched, String channel, String message) {
                received.add(channel + " " + message);
            }
        });
        subscriber.sync().psubscribe(pattern);
        return received;
    }

    /** Makes an ACL user, whose password is its name with {@code -secret} after it, on the named servers. */
    public void addUser(String names, String user, String rules) {
        CommandArgs<String, String> arguments = new CommandArgs<>(StringCodec.UTF8)
                .addValues(("SETUSER " + user + " on >" + user + "-secret ~* &* " + rules).split(" "));
        names.chars()
                .forEach(name -> direct(Character.toString(name))
                        .dispatch(CommandType.ACL, new StatusOutput<>(StringCodec.UTF8), arguments));
    }

    public ShardringSettings.Builder settingsAs(String user, String layout) {
        return settings(layout).username(user).password(user + "-secret");
    }

    @Override
    public void afterEach(ExtensionContext context) {
        instances.forEach(Shardring::close);
        spares.forEach(RedisServer::close);
        if (servers != null) {
            servers.close();
        }
    }
}
