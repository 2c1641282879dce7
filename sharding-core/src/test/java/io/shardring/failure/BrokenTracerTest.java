package io.shardring.failure;

import static io.shardring.failure.Rings.SHORT;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisFuture;
import io.shardring.Shardring;
import io.shardring.lettuce.RoutedClient;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BrokenTracerTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void anErrorFromATracerCostsNoCallItsOutcome() {
        RedisServer server = rig.own(RedisServer.start());
        Shardring ring =
                rig.serving(ShardringSettings.builder().nodes(server.address()).timeout(SHORT));
        LogLines log = rig.own(new LogLines());
        ((RoutedClient) ring.client()).traceWith((command, context) -> (nodes, error) -> {
            throw new NoClassDefFoundError("an exporter");
        });

        RedisFuture<Long> call = ring.connect().async().incr("n");

        eventually().until(call::isDone);
        assertThat(call.toCompletableFuture()).isCompletedWithValue(1L);
        assertThat(log.all()).anyMatch(line -> line.contains("The tracer failed"));
    }
}
