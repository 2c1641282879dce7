package io.shardring.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.shardring.testing.Action;
import io.shardring.testing.Differential;
import io.shardring.testing.LettuceDriver;
import io.shardring.testing.RedisServer;
import io.shardring.testing.TestRing;
import io.shardring.testing.Workload;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Set {@code -Dseed} to try other sequences, and {@code -Drounds} to run longer. */
@Tag("servers")
class LettuceDifferentialTest {
    @RegisterExtension
    static final TestRing RING = new TestRing();

    @ParameterizedTest
    @EnumSource
    void aRingAnswersAsOneRedisDoesOrRefusesAsPredicted(LettuceDriver driver) {
        try (RedisServer server = RedisServer.start("--hz", "500");
                StatefulRedisConnection<byte[], byte[]> plain = server.connect(ByteArrayCodec.INSTANCE);
                StatefulRedisConnection<byte[], byte[]> ring = RING.ring().connect(ByteArrayCodec.INSTANCE)) {
            RING.redis().scriptFlush();
            Workload workload = new Workload(
                    Long.getLong("seed", 1) * 10 + driver.ordinal(),
                    server.majorVersion(),
                    driver == LettuceDriver.REACTIVE);
            Differential differential = new Differential(driver.on(ring), LettuceDriver.SYNC.on(plain));

            for (int round = 0; round < Integer.getInteger("rounds", 16); round++) {
                differential.assertSameOutcomes(workload.next(250));
                Differential.assertSameData(ring, plain);
                if (round % 4 == 2) {
                    // Renames mix the types up, until most commands would only give WRONGTYPE.
                    differential.assertSameOutcomes(List.of(Action.of("FLUSHDB")));
                }
            }
            assertThat(RING.servers().all())
                    .allSatisfy(node -> assertThat(node.keys()).isNotEmpty());
        }
    }
}
