package io.shardring.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.testing.Action;
import io.shardring.testing.Differential;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisCommand;

/** Set {@code -Dseed} to try other sequences, and {@code -Drounds} to run longer. */
@Tag("servers")
class SpringDifferentialTest {
    private RedisServers nodes;
    private RedisServer single;
    private ShardringConnectionFactory ring;
    private LettuceConnectionFactory plain;

    @BeforeEach
    void start() {
        // A server ends a blocked command's wait on its next tick.
        nodes = RedisServers.start(3, "--hz", "500");
        single = RedisServer.start("--hz", "500");
        ring = new ShardringConnectionFactory(nodes.settings());
        plain = new LettuceConnectionFactory("127.0.0.1", single.port());
        ring.start();
        plain.start();
    }

    @AfterEach
    void stop() {
        ring.destroy();
        plain.destroy();
        nodes.close();
        single.close();
    }

    @ParameterizedTest(name = "typed methods: {0}")
    @ValueSource(booleans = {true, false})
    void blockingCallsAndExecuteAnswerAsOnOneRedis(boolean typed) {
        try (RedisConnection toRing = ring.getConnection();
                RedisConnection toPlain = plain.getConnection()) {
            inRounds(
                    typed ? 3 : 4,
                    new Differential(new BlockingDriver(toRing, typed), new BlockingDriver(toPlain, typed))
                            ::assertSameOutcomes);
        }
    }

    @Test
    void reactiveCallsAnswerAsOnOneRedis() {
        Differential differential = new Differential(
                new ReactiveDriver(ring.getReactiveConnection(), 1000),
                new ReactiveDriver(plain.getReactiveConnection(), 1));

        inRounds(
                5,
                actions -> differential.assertSameOutcomes(
                        actions.stream().filter(ReactiveDriver::canRun).toList()));
    }

    @Test
    void pipelinesAnswerAsSingleCallsOnOneRedis() {
        try (RedisConnection toRing = ring.getConnection();
                RedisConnection toPlain = plain.getConnection()) {
            inRounds(
                    6,
                    actions -> comparePipelines(
                            actions, new BlockingDriver(toRing, true), new BlockingDriver(toPlain, true)));
        }
    }

    /**
     * A Spring pipeline with a failure gives no results, so each action that fails gets a pipeline of its own. Most that
     * change nothing are left out, or the other pipelines would be only a few commands long.
     */
    private static void comparePipelines(List<Action> actions, BlockingDriver toRing, BlockingDriver toPlain) {
        List<Action> open = new ArrayList<>();
        List<Object> expected = new ArrayList<>();
        for (int i = 0; i < actions.size(); i++) {
            Action action = actions.get(i);
            List<Object> outcome = action.refused() ? List.of() : toPlain.run(List.of(action));
            if (!action.refused() && !(outcome.get(0) instanceof Throwable)) {
                open.add(action);
                expected.addAll(outcome);
            } else if (action.isTransaction() || i % 5 == 0) {
                new Differential(toRing::pipeline, ignored -> expected).assertSameOutcomes(open);
                new Differential(toRing::pipeline, ignored -> outcome).assertSameOutcomes(List.of(action));
                open.clear();
                expected.clear();
            }
        }
        new Differential(toRing::pipeline, ignored -> expected).assertSameOutcomes(open);
    }

    private void inRounds(int sequence, Consumer<List<Action>> compare) {
        Workload workload = new Workload(Long.getLong("seed", 1) * 10 + sequence, single.majorVersion());
        try (StatefulRedisConnection<byte[], byte[]> plainData = single.connect(ByteArrayCodec.INSTANCE)) {
            for (int round = 0; round < Integer.getInteger("rounds", 5); round++) {
                compare.accept(workload.next(250).stream()
                        .map(action -> action.members().stream().allMatch(SpringDifferentialTest::springQueues)
                                ? action
                                : Action.of("UNWATCH"))
                        .toList());
                Differential.assertSameData(ring.getShardring().connect(ByteArrayCodec.INSTANCE), plainData);
            }
        }
        assertThat(nodes.all()).allSatisfy(node -> assertThat(node.keys()).isNotEmpty());
    }

    /** Inside a transaction, Spring checks arguments by an outdated table of its own, and the ring never sees a reject. */
    private static boolean springQueues(Action member) {
        return catchThrowable(() -> RedisCommand.failsafeCommandLookup(member.name())
                        .validateArgumentCount(member.arguments().length))
                == null;
    }
}
