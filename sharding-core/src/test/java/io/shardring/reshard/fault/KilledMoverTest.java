package io.shardring.reshard.fault;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.KeyValue;
import io.shardring.ring.Phase;
import io.shardring.testing.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The process that moves the keys from a to b is killed while one of its requests is on the way. */
@Timeout(300)
class KilledMoverTest {
    @AutoClose
    private final Schedule play = new Schedule();

    static Stream<Arguments> steps() {
        return Stream.of(
                Arguments.of("while it copies the first record", Steps.WRITE_RECORD, "b", Phase.PREPARE),
                Arguments.of("at the end of the fence", "phase=MOVING", "a", Phase.PREPARE),
                Arguments.of("between an export and its import", Steps.IMPORT, "b", Phase.MOVING),
                Arguments.of("between an import and its drop", Steps.DROP, "a", Phase.MOVING),
                Arguments.of("after the last key", Steps.DELETE_CLAIMS, "b", Phase.MOVING));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("steps")
    void anotherInstanceFinishesTheMove(String when, String step, String node, Phase phase, @TempDir Path directory) {
        Map<String, String> data =
                IntStream.range(0, 1500).boxed().collect(Collectors.toMap(i -> "key" + i, i -> "value" + i));
        play.redis.mset(data);
        List<Fault> waitingItsTurn = play.denyLock("user");
        Fault last = play.hold("mover", step, node);
        List<Long> connections;
        try (Instance mover = new Instance("mover", directory)) {
            mover.join(play.nodes.settings("ab"));
            // On a busy machine, a new process can be too slow for its first connections.
            await().atMost(Duration.ofMinutes(3)).until(() -> {
                if (mover.isIdle() && play.nodes.recorded().isStable()) {
                    mover.reshard(play.nodes.settings("b"));
                }
                return last.isHit();
            });
            connections = play.connections("mover", node);
        }
        assertThat(play.nodes.recorded().phase()).isEqualTo(phase);
        Schedule.lift(waitingItsTurn);

        assertThat(eventually().until(play.nodes::recorded, Recorded::isStable).layout())
                .isEqualTo("b");
        Schedule.awaitPhase(play.user, "STABLE");
        String[] keys = data.keySet().toArray(String[]::new);
        assertThat(play.redis.mget(keys).stream().collect(Collectors.toMap(KeyValue::getKey, KeyValue::getValue)))
                .isEqualTo(data);
        assertThat(play.nodes.strays()).isEmpty();

        // What the dead process had sent arrives only now, and must change nothing.
        play.redis.del(keys);
        play.deliver(last, node, connections);
        assertThat(play.redis.keys("*")).isEmpty();
        assertThat(play.nodes.recorded().phase()).isEqualTo(Phase.STABLE);
    }
}
