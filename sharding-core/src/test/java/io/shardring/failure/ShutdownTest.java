package io.shardring.failure;

import static io.shardring.failure.Rings.connections;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.patiently;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.codec.StringCodec;
import io.shardring.Shardring;
import io.shardring.placement.CustomPlacement;
import io.shardring.settings.LettuceSettings;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ReadFrom;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.SentinelGroup;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ShutdownTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void closingARingWithAGroupAndAFrozenNodeEndsEveryCallAndLeavesNoThreadOrSocket() {
        SentinelGroup group = rig.own(SentinelGroup.start("g", 1, 1));
        RedisServer frozen = rig.own(RedisServer.start());
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Shardring ring = rig.serving(ShardringSettings.builder()
                .nodes(group.url())
                .node(NodeSettings.of(frozen.address()).named("frozen"))
                .readFrom(ReadFrom.REPLICA_PREFERRED)
                .ejectAfter(Duration.ofHours(1))
                .timeout(Rings.SHORT));
        ring.connectPubSub(StringCodec.UTF8).sync().subscribe("news");
        patiently().until(() -> !connections(group.members().get(1)).isEmpty());
        frozen.freeze();
        LogLines log = rig.own(new LogLines());
        RedisFuture<Long> stuck = ring.connect().async().incr(keyOn(ring, "frozen"));
        RedisFuture<Long> inFlight = ring.connect().async().incr(keyOn(ring, "g"));

        ring.close();

        assertThat(stuck.toCompletableFuture()).isCompletedExceptionally();
        assertThat(inFlight.toCompletableFuture()).isCompletedWithValue(1L);
        frozen.thaw();
        patiently().untilAsserted(() -> {
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .noneMatch(thread -> thread.getName().matches("(shardring|boundedElastic|parallel).*"));
            assertThat(group.members()).allMatch(member -> connections(member).isEmpty());
            assertThat(connections(frozen)).isEmpty();
            assertThat(group.sentinels().get(0).direct().clientList().lines()).hasSize(1);
        });
        assertThat(log.all()).allMatch(line -> line.contains("\"frozen\""));
    }

    @Test
    void closingWhileConnectionsAreBeingMadeLeavesNoSocketAndLogsNoWarning() {
        RedisServer server = rig.own(RedisServer.start());
        LogLines log = rig.own(new LogLines());

        for (int round = 0; round < 10; round++) {
            Shardring ring = rig.serving(ShardringSettings.builder().nodes(server.address()));
            // Each of these dials a connection of its own.
            for (int i = 0; i < 200; i++) {
                ring.connect().async().blpop(0, "list");
            }
            ring.connect().sync().get("k");
            ring.close();
        }

        eventually()
                .untilAsserted(
                        () -> assertThat(server.direct().clientList().lines()).hasSize(1));
        assertThat(log.all()).allMatch(line -> line.startsWith("INFO"));
    }

    @Test
    void theCallbackOfACallThatClosingEndsCanCloseTheRingToo() {
        RedisServer server = rig.own(RedisServer.start());
        Shardring ring = Shardring.create(server.address());
        ring.connect()
                .reactive()
                .blpop(0, "list")
                .doFinally(signal -> ring.close())
                .toFuture();
        Rings.awaitBlockedClient(server);

        eventually().until(ring.client().shutdownAsync()::isDone);
    }

    @Test
    void aStartThatACustomPlacementStopsLeavesNoThread() {
        CustomPlacement broken = new CustomPlacement() {
            @Override
            public String name() {
                return "broken";
            }

            @Override
            public Function<byte[], String> over(List<Node> nodes) {
                throw new IllegalStateException("no table");
            }
        };
        assertStartFailsAndLeavesNoThread(ShardringSettings.builder().customPlacement(broken), "no table");
    }

    @Test
    void aStartThatACustomizerStopsLeavesNoThread() {
        LettuceSettings broken = LettuceSettings.DEFAULTS.withOptions(options -> {
            throw new IllegalStateException("no options");
        });
        assertStartFailsAndLeavesNoThread(ShardringSettings.builder().lettuce(broken), "no options");
    }

    private void assertStartFailsAndLeavesNoThread(ShardringSettings.Builder builder, String message) {
        ShardringSettings settings =
                builder.nodes(rig.own(RedisServer.start()).address()).build();
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        assertThatThrownBy(() -> Shardring.create(settings)).hasMessage(message);

        eventually()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread ->
                                !before.contains(thread) && thread.getName().startsWith("shardring")));
    }
}
