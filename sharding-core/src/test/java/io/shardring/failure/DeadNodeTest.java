package io.shardring.failure;

import static io.shardring.failure.Rings.assertDidNotRun;
import static io.shardring.failure.Rings.awaitFailingAtOnce;
import static io.shardring.failure.Rings.awaitServing;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.NodeUnavailableException;
import io.shardring.testing.RedisServers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadNodeTest {
    @AutoClose
    private final Rig rig = new Rig();

    private final RedisServers servers = rig.servers(3);
    private final Shardring ring = rig.serving(servers.settings());

    @Test
    void aNodeThatDiesUnderLoadFailsItsOwnCallsAtOnceAndNoOthers() {
        Incrementer onA = rig.own(new Incrementer(ring, keyOn(ring, "a")));
        Incrementer onB = rig.own(new Incrementer(ring, keyOn(ring, "b")));
        Incrementer onC = rig.own(new Incrementer(ring, keyOn(ring, "c")));
        onB.awaitProgress();

        servers.get("b").kill();
        awaitFailingAtOnce(ring, keyOn(ring, "b"));
        onA.awaitProgress();
        onC.awaitProgress();
        servers.get("b").restart();
        onB.awaitProgress();

        assertThat(onB.failures()).isNotEmpty().allMatch(message -> message.startsWith("Node \"b\" is unavailable"));
        assertThat(onA.failures()).isEmpty();
        assertThat(onC.failures()).isEmpty();
    }

    /** Changes of the ring are decided on {@code a}. */
    @ParameterizedTest
    @CsvSource({"a, b", "b, a"})
    void anInstanceStartsWhileANodeIsDownAndTakesItUpOnItsReturn(String dead, String alive) {
        String deadKey = keyOn(ring, dead), aliveKey = keyOn(ring, alive);
        ring.connect().sync().mset(Map.of(deadKey, "kept", aliveKey, "served"));
        ring.close();
        servers.get(dead).direct().save();
        servers.get(dead).kill();

        Shardring late = rig.start(servers.settings());
        RedisCommands<String, String> redis = late.connect().sync();

        assertThat(redis.get(aliveKey)).isEqualTo("served");
        assertDidNotRun(dead, () -> redis.set(deadKey, "never"));
        servers.get(dead).restart();
        awaitServing(late);
        assertThat(redis.get(deadKey)).isEqualTo("kept");
    }

    @Test
    void inAPipelineEachCommandOfADyingNodeFailsAndNoneLooksLikeAMiss() throws Throwable {
        String alive = keyOn(ring, "a"), dying = keyOn(ring, "b");
        StatefulRedisConnection<String, String> pipeline = ring.connect();
        pipeline.setAutoFlushCommands(false);
        List<RedisFuture<?>> doomed = new ArrayList<>();
        RedisFuture<Long> last = null;
        servers.get("b").freeze();

        for (int i = 0; i < 1000; i++) {
            doomed.add(pipeline.async().get(dying));
            doomed.add(pipeline.async().set(dying, "v"));
            last = pipeline.async().incr(alive);
            if (i == 500) {
                pipeline.flushCommands();
                outcome(last);
                servers.get("b").kill();
            }
        }
        pipeline.flushCommands();

        assertThat(outcome(last)).isEqualTo(1000);
        assertThat(doomed)
                .allSatisfy(call -> assertThatThrownBy(() -> outcome(call))
                        .isInstanceOf(NodeUnavailableException.class)
                        .hasMessageContaining("\"b\""));
    }

    @Test
    void theLogGetsOneLineWhenANodeGoesDownAndOneWhenItIsBack() {
        String key = keyOn(ring, "b");
        LogLines log = rig.own(new LogLines());

        servers.get("b").kill();
        awaitFailingAtOnce(ring, key);
        for (int i = 0; i < 200; i++) {
            assertDidNotRun("b", () -> ring.connect().sync().get(key));
        }
        servers.get("b").restart();
        awaitServing(ring);

        String node = "Node \"b\" (" + servers.get("b").address() + ")";
        assertThat(log.all())
                .satisfiesExactly(
                        down -> assertThat(down).startsWith("WARNING " + node + " is down"),
                        up -> assertThat(up).isEqualTo("INFO " + node + " is up."));
    }
}
