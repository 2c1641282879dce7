package io.shardring.failure;

import static io.shardring.failure.Rings.assertDidNotRun;
import static io.shardring.failure.Rings.awaitFailingAtOnce;
import static io.shardring.failure.Rings.awaitServing;
import static io.shardring.failure.Rings.awaitStable;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.keysOn;
import static io.shardring.failure.Rings.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Fault;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.Traffic;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EjectionTest {
    /** Several times what an ejection or a look at an ejected node takes. */
    private static final Duration A_WHILE = Duration.ofSeconds(1);

    @AutoClose
    private final Rig rig = new Rig();

    private final RedisServers servers = rig.servers(3);

    private ShardringSettings.Builder settings(String instance) {
        return rig.relayed(servers)
                .clientName(instance)
                .connectTimeout(Duration.ofMillis(500))
                .ejectAfter(Duration.ofMillis(100));
    }

    /** The instance that records the ring ejects nobody, so that a slow first connection cannot. */
    private Shardring instance(ShardringSettings.Builder settings) {
        try (Shardring first = Shardring.create(rig.relayed(servers).build())) {
            awaitServing(first);
        }
        return rig.serving(settings);
    }

    private Fault cutOff(String node, Traffic traffic) {
        return rig.relay(servers.get(node)).refuse(traffic);
    }

    private static void fill(Shardring ring, List<String> keys, String value) {
        ring.connect().sync().mset(keys.stream().collect(Collectors.toMap(key -> key, key -> value)));
    }

    private static List<String> values(Shardring ring, List<String> keys) {
        return ring.connect().sync().mget(keys.toArray(String[]::new)).stream()
                .map(entry -> entry.getValueOrElse("missing"))
                .toList();
    }

    /** Leaves b halfway back in the ring. Returns keys of b that were "old" before its ejection, and are "new" now. */
    private List<String> startRejoin(Shardring ring) {
        List<String> keys = keysOn(ring, "b", 400);
        fill(ring, keys, "old");
        try (Fault cut = cutOff("b", Traffic.ALL)) {
            awaitStable(ring, "b");
            fill(ring, keys, "new");
        }
        patiently().until(() -> ring.status().phase().equals("MOVING"));
        patiently().until(() -> ring.resharding().status().keysMoved() > 0);
        return keys;
    }

    @Test
    void aNodeThatIsEjectedTwiceNeverBringsAnOlderValueBack() {
        Shardring ring = instance(settings("one"));
        List<String> keys = keysOn(ring, "b", 50), rewritten = keys.subList(0, 25), untouched = keys.subList(25, 50);
        fill(ring, keys, "first");

        try (Fault cut = cutOff("b", Traffic.ALL)) {
            awaitStable(ring, "b");
            assertThat(values(ring, keys)).containsOnly("missing");
            fill(ring, rewritten, "second");
        }
        do {
            assertThat(values(ring, rewritten)).containsOnly("second");
            assertThat(values(ring, untouched)).containsOnly("missing");
        } while (!ring.status().ejected().isEmpty());
        assertThat(servers.get("b").keys()).containsExactlyInAnyOrderElementsOf(rewritten);
        fill(ring, keys, "third");
        cutOff("b", Traffic.ALL);
        awaitStable(ring, "b");

        assertThat(values(ring, keys)).containsOnly("missing");
        assertThat(ring.status().revision()).isEqualTo(1);
    }

    @Test
    void aNodeThatOneInstanceCannotReachIsOutForBothUntilBothCan() {
        Shardring cutOff = instance(settings("one")), connected = rig.serving(settings("two"));
        List<String> keys = keysOn(cutOff, "b", 50);
        fill(connected, keys, "old");

        try (Fault cut = cutOff("b", Traffic.ALL.of("one"))) {
            awaitStable(cutOff, "b");
            fill(cutOff, keys, "new");
            assertThat(values(connected, keys)).containsOnly("new");
            awaitStable(connected, "b");
            long epoch = connected.status().epoch();
            patiently()
                    .during(A_WHILE.multipliedBy(2))
                    .until(() -> connected.status().epoch() == epoch);
            assertThat(keys).allMatch(key -> connected.locate(key).equals(cutOff.locate(key)));
        }

        awaitStable(cutOff);
        assertThat(values(connected, keys)).containsOnly("new");
    }

    @Test
    void aNodeThatFailsAgainWhileItRejoinsIsEjectedAgain() {
        Shardring ring = instance(settings("one").reshard(ReshardSettings.DEFAULTS.withKeysPerSecond(100)));
        List<String> keys = startRejoin(ring);

        cutOff("b", Traffic.ALL);
        awaitStable(ring, "b");

        assertThat(values(ring, keys)).containsOnly("new", "missing");
        fill(ring, keys, "newest");
        assertThat(values(ring, keys)).containsOnly("newest");
    }

    @Test
    void anotherNodeThatDiesDuringARejoinIsEjectedToo() {
        Shardring ring = instance(settings("one").reshard(ReshardSettings.DEFAULTS.withKeysPerSecond(200)));
        List<String> onC = keysOn(ring, "c", 50);
        List<String> keys = startRejoin(ring);

        servers.get("c").kill();
        awaitStable(ring, "c");

        assertThat(values(ring, keys)).doesNotContain("old");
        fill(ring, onC, "served");
        assertThat(values(ring, onC)).containsOnly("served");
    }

    @Test
    void anInstanceThatIsCutOffFromMostNodesEjectsNobodyAndKeepsNoOtherFromEjecting() {
        Shardring isolated = instance(settings("one")), connected = rig.serving(settings("two"));
        RedisCommands<String, String> redis = isolated.connect().sync();
        String onB = keyOn(isolated, "b");
        long epoch = connected.status().epoch();

        cutOff("b", Traffic.ALL.of("one"));
        cutOff("c", Traffic.ALL.of("one"));
        awaitFailingAtOnce(isolated, onB);

        patiently().during(A_WHILE).until(() -> connected.status().epoch() == epoch);
        assertDidNotRun("b", () -> redis.get(onB));
        assertThat(redis.incr(keyOn(isolated, "a"))).isEqualTo(1);
        servers.get("c").kill();
        patiently().until(() -> connected.status().ejected().contains("c"));
    }

    @Test
    void aStrangerAtAnEjectedNodesAddressIsNotEmptied() {
        Shardring ring = instance(settings("one"));
        RedisServer reused = servers.get("b");
        try (Fault cut = cutOff("b", Traffic.ALL)) {
            awaitStable(ring, "b");
            reused.restart();
            reused.direct().set("somebody else's", "data");
        }

        patiently()
                .during(A_WHILE.multipliedBy(3))
                .atMost(A_WHILE.multipliedBy(10))
                .until(() -> !reused.keys().isEmpty());

        assertThat(ring.status().ejected()).containsExactly("b");
        reused.direct().flushdb();
        awaitStable(ring);
    }
}
