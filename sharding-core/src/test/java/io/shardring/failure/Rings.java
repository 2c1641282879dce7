package io.shardring.failure;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.NodeUnavailableException;
import io.shardring.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.core.ConditionFactory;

/** Look-ups, waits and checks that the failure tests share. */
final class Rings {
    /** A timeout for tests that wait for it to pass. */
    static final Duration SHORT = Duration.ofSeconds(1);

    private Rings() {}

    /** A wait whose looks cost a round trip to every node, and which outlasts a Sentinel that has been starved of time. */
    static ConditionFactory patiently() {
        return eventually().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(60));
    }

    static List<String> keysOn(Shardring ring, String node, int count) {
        return IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> "k" + i)
                .filter(key -> ring.locate(key).node().equals(node))
                .limit(count)
                .toList();
    }

    static String keyOn(Shardring ring, String node) {
        return keysOn(ring, node, 1).get(0);
    }

    /** Waits until every node answers. */
    static void awaitServing(Shardring ring) {
        RedisCommands<String, String> redis = ring.connect().sync();
        patiently().ignoreExceptions().until(() -> redis.dbsize() >= 0);
    }

    /** Waits until a call for this key has failed by the time it returns, so without any wait for the node. */
    static void awaitFailingAtOnce(Shardring ring, String key) {
        patiently()
                .until(() ->
                        ring.connect().async().exists(key).toCompletableFuture().isCompletedExceptionally());
    }

    /** Waits until no keys move and exactly these nodes are out. */
    static void awaitStable(Shardring ring, String... ejected) {
        patiently()
                .until(
                        ring::status,
                        status -> status.phase().equals("STABLE")
                                && status.ejected().equals(List.of(ejected)));
    }

    /** Waits for a future, and throws its own failure. */
    static <T> T outcome(CompletionStage<T> call) throws Throwable {
        Throwable failure =
                call.handle((value, thrown) -> thrown).toCompletableFuture().get(30, TimeUnit.SECONDS);
        if (failure != null) {
            throw failure;
        }
        return call.toCompletableFuture().join();
    }

    static AbstractThrowableAssert<?, ?> assertDidNotRun(String node, ThrowingCallable call) {
        return assertUnavailable(node, false, call).hasMessageFindingMatch("was not sent|did not run");
    }

    static AbstractThrowableAssert<?, ?> assertOutcomeUnknown(String node, ThrowingCallable call) {
        return assertUnavailable(node, true, call).hasMessageContaining("outcome unknown");
    }

    private static AbstractThrowableAssert<?, ?> assertUnavailable(
            String node, boolean mayHaveRun, ThrowingCallable call) {
        return assertThatThrownBy(call)
                .isInstanceOfSatisfying(NodeUnavailableException.class, failure -> {
                    assertThat(failure.node()).isEqualTo(node);
                    assertThat(failure.mayHaveRun()).as(failure.getMessage()).isEqualTo(mayHaveRun);
                })
                .hasMessageContaining("\"" + node + "\"");
    }

    /** The lines of {@code CLIENT LIST} for a ring's connections. */
    static List<String> connections(RedisServer server) {
        return server.direct()
                .clientList()
                .lines()
                .filter(client -> client.contains(" name=ring"))
                .toList();
    }

    static void awaitBlockedClient(RedisServer server) {
        eventually().until(() -> server.info("blocked_clients").equals("1"));
    }
}
