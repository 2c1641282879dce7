package io.shardring.reshard.fault;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.NodeUnavailableException;
import io.shardring.error.ReshardRefusedException;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Fault;
import io.shardring.testing.Traffic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A ring of the nodes {@code a} and {@code b}, for playing one exact order of events. The instance {@code user} is
 * undisturbed unless a test says otherwise, and is the only one here that coordinates. The key starts on {@code a}.
 */
final class Schedule implements AutoCloseable {
    static final String FIRST_VALUE = "41";

    /** Long enough that no call gives up while a test holds it. */
    static final Duration PATIENCE = Duration.ofSeconds(40);

    final RelayedNodes nodes = new RelayedNodes(3);
    private final List<Shardring> instances = new ArrayList<>();
    final Shardring user = start("user", PATIENCE);
    final RedisCommands<String, String> redis = user.connect().sync();
    final String key = keyOn("a");

    Schedule() {
        redis.set(key, FIRST_VALUE);
    }

    String keyOn(String node) {
        return IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> "key" + i)
                .filter(name -> user.locate(name).node().equals(node))
                .findFirst()
                .orElseThrow();
    }

    /** Another instance. It moves only the keys that its own calls need, with the code that the mover uses too. */
    Shardring instance(String name) {
        return instance(name, PATIENCE);
    }

    Shardring instance(String name, Duration timeout) {
        denyLock(name);
        return start(name, timeout);
    }

    private Shardring start(String name, Duration timeout) {
        ShardringSettings.Builder settings = ShardringSettings.builder()
                .clientName(name)
                .virtualNodes(Nodes.VIRTUAL_NODES)
                .timeout(timeout)
                .connectTimeout(PATIENCE);
        nodes.settings("ab").forEach(settings::node);
        Shardring instance = Shardring.create(settings.build());
        instances.add(instance);
        return instance;
    }

    /** Makes the instance's request for the coordinator's lock fail, by a wrong count of keys. */
    List<Fault> denyLock(String instance) {
        String lock = "\r\n$16\r\n__ring__:control\r\n$11\r\ncoordinator";
        return rewrite(instance, bytes -> bytes.replace("1" + lock, "9" + lock));
    }

    /** Makes the instance's polls fail, so that it learns of a new record only when it connects. */
    List<Fault> stopPolls(String instance) {
        return rewrite(instance, Steps::withoutPolls);
    }

    private List<Fault> rewrite(String instance, UnaryOperator<String> change) {
        return nodes.everywhere(relay -> relay.rewrite(Traffic.REQUESTS.of(instance), change));
    }

    /** To the nodes, the instance is as good as paused. The faults are in the order of the nodes. */
    List<Fault> freeze(String instance) {
        return nodes.everywhere(relay -> relay.hold(Traffic.ALL.of(instance)));
    }

    /** Holds the instance's requests to the node, from one of the {@link Steps} on. */
    Fault hold(String instance, String step, String node) {
        return nodes.relay(node).hold(Traffic.REQUESTS.of(instance).from(step));
    }

    /** Starts a move that is paused from its first moment. Lifting the faults resumes it. */
    List<Fault> beginPaused(String layout) {
        List<Fault> paused = rewrite(
                "user",
                bytes -> bytes.replaceAll(
                        "\\*3\r\n\\$4\r\nHGET\r\n\\$16\r\n__ring__:control\r\n\\$8\r\npaused:\\d",
                        "*2\r\n\\$4\r\nECHO\r\n\\$4\r\ntrue"));
        begin(nodes.settings(layout));
        awaitPhase(user, "MOVING");
        return paused;
    }

    void reshard(String layout) {
        reshard(nodes.settings(layout));
    }

    void reshard(List<NodeSettings> layout) {
        begin(layout);
        awaitPhase(user, "STABLE");
    }

    /** On a busy machine an instance can be too slow to reach a new node, which cancels the move. */
    private void begin(List<NodeSettings> layout) {
        eventually()
                .atMost(PATIENCE)
                .ignoreException(ReshardRefusedException.class)
                .until(() ->
                        user.resharding().reshard(ReshardRequest.to(layout)).ready());
    }

    static void awaitPhase(Shardring instance, String phase) {
        eventually().until(() -> instance.status().phase().equals(phase));
    }

    static void lift(List<Fault> faults) {
        faults.forEach(Fault::lift);
    }

    static <T> T reply(RedisFuture<T> call) {
        return call.toCompletableFuture().join();
    }

    /** The first reply that an instance gives once it has reconnected. */
    static <T> T firstReply(Callable<T> call) {
        return eventually().ignoreException(NodeUnavailableException.class).until(call, reply -> true);
    }

    /** Lets the held requests of connections that their instance has closed arrive, and waits until they have run. */
    void deliver(Fault held, String node, List<Long> connections) {
        held.lift();
        eventually().until(() -> Collections.disjoint(connections, connections("", node)));
    }

    /** The ids of the node's data connections whose names end like this. */
    List<Long> connections(String instance, String node) {
        return Pattern.compile("(?m)^id=(\\d+) .* name=ring:\\S*" + instance + " ")
                .matcher(nodes.direct(node).clientList())
                .results()
                .map(line -> Long.valueOf(line.group(1)))
                .toList();
    }

    void assertHolders(String... names) {
        assertThat(nodes.holders(key)).containsExactly(names);
    }

    void assertKeyIsOnlyOn(String node, String value) {
        assertHolders(node);
        assertThat(redis.get(key)).isEqualTo(value);
    }

    void assertKeyIsGone() {
        assertHolders();
    }

    @Override
    public void close() {
        nodes.close();
        instances.forEach(Shardring::close);
    }
}
