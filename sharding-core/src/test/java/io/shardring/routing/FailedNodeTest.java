package io.shardring.routing;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.shardring.RingStatus;
import io.shardring.error.NodeUnavailableException;
import io.shardring.error.PartialFailureException;
import io.shardring.error.ShardringException;
import io.shardring.testing.RedisServer;
import io.shardring.testing.TestRing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FailedNodeTest {
    @RegisterExtension
    static final TestRing RING = new TestRing(settings -> settings.timeout(Duration.ofSeconds(1)));

    private RedisCommands<String, String> redis;

    @BeforeEach
    void connect() {
        redis = RING.redis();
    }

    /** Kills the node for the length of the checks. It comes back with its data. */
    private void whileDead(String node, Runnable checks) {
        RedisServer server = RING.servers().get(node);
        server.direct().save();
        server.kill();
        try {
            eventually()
                    .until(() -> RING.ring().status().nodes().stream()
                            .anyMatch(each -> each.status() == RingStatus.Status.DOWN));
            checks.run();
        } finally {
            server.restart();
        }
    }

    @Test
    void aDeadNodeFailsItsOwnKeysByNameAndServesThemAgainOnReturn() {
        String alive = RING.keyOn("a", "k"), dead = RING.keyOn("b", "k");
        redis.mset(Map.of(alive, "A", dead, "B"));

        whileDead("b", () -> {
            assertThatThrownBy(() -> redis.set(dead, "never"))
                    .isInstanceOfSatisfying(NodeUnavailableException.class, failure -> {
                        assertThat(failure.node()).isEqualTo("b");
                        assertThat(failure.mayHaveRun()).isFalse();
                    });
            assertThat(redis.get(alive)).isEqualTo("A");
        });

        assertThat(eventually().ignoreExceptions().until(() -> redis.get(dead), value -> true))
                .isEqualTo("B");
    }

    @Test
    void aDeadNodeNeverMakesAnAnswerShort() {
        String alive = RING.keyOn("a", "k"), dead = RING.keyOn("b", "k");
        redis.sadd(alive, "member");

        whileDead(
                "b",
                () -> assertThat(List.<Runnable>of(
                                () -> redis.mget(alive, dead),
                                () -> redis.sunion(alive, dead),
                                () -> redis.keys("*"),
                                redis::dbsize,
                                () -> ScanIterator.scan(redis).stream().toList()))
                        .allSatisfy(read -> assertThatThrownBy(read::run)
                                .isInstanceOf(NodeUnavailableException.class)
                                .hasMessageContaining("\"b\"")));
    }

    @Test
    void aSplitWriteSaysWhereItWasAppliedAndARenameKeepsItsSource() {
        String alive = RING.keyOn("a", "k"), dead = RING.keyOn("b", "k");

        whileDead("b", () -> {
            assertThatThrownBy(() -> redis.mset(Map.of(alive, "A", dead, "B")))
                    .isInstanceOf(PartialFailureException.class)
                    .hasMessageContainingAll("applied on node \"a\"", "failed on node \"b\"");
            assertThatThrownBy(() -> redis.rename(alive, dead)).isInstanceOf(NodeUnavailableException.class);
            assertThat(redis.get(alive)).isEqualTo("A");
        });
    }

    @Test
    void aNodeThatWasDeadGetsTheSubscriptionsAndKeyEventsThatItMissed() {
        try (StatefulRedisPubSubConnection<String, String> subscriber =
                RING.ring().connectPubSub(StringCodec.UTF8)) {
            whileDead("b", () -> {
                redis.configSet("notify-keyspace-events", "Ex");
                subscriber.sync().subscribe("news");
            });

            RedisCommands<String, String> returned = RING.servers().get("b").direct();
            eventually().untilAsserted(() -> {
                assertThat(returned.pubsubChannels()).contains("news");
                assertThat(returned.configGet("notify-keyspace-events")).containsValue("xE");
            });
        }
    }

    @Test
    void aFrozenNodeTimesOutWithItsOutcomeUnknownAndTheWriteIsNotRepeated() {
        String alive = RING.keyOn("a", "k"), frozen = RING.keyOn("b", "k");
        RING.servers().get("b").freeze();
        try {
            CompletableFuture<Long> stuck =
                    RING.ring().connect().reactive().incr(frozen).toFuture();

            assertThat(redis.incr(alive)).isEqualTo(1);
            assertThatThrownBy(stuck::join)
                    .cause()
                    .isInstanceOf(ShardringException.class)
                    .hasMessageContainingAll("\"b\"", "outcome unknown");
        } finally {
            RING.servers().get("b").thaw();
        }

        assertThat(eventually().ignoreExceptions().until(() -> redis.get(frozen), value -> true))
                .isIn(null, "1");
    }
}
