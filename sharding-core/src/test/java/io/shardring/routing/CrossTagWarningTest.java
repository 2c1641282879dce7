package io.shardring.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.CommandRefusedException;
import io.shardring.settings.CrossTag;
import io.shardring.testing.RedisServers;
import java.io.ByteArrayOutputStream;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

class CrossTagWarningTest {
    @Test
    void warnRunsWhatMoreNodesWouldRefuseAndReportsEachShapeOfKeyOnce() {
        Logger logger = Logger.getLogger("io.shardring");
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        Handler handler = new StreamHandler(log, new SimpleFormatter());
        logger.addHandler(handler);
        try (RedisServers one = RedisServers.start(1);
                Shardring ring =
                        Shardring.create(one.settings().crossTag(CrossTag.WARN).build())) {
            RedisCommands<String, String> redis = ring.connect().sync();

            for (int id = 4710; id < 4715; id++) {
                redis.rpush("cart:" + id, "book");
                assertThat(redis.rpoplpush("cart:" + id, "order:" + id)).isEqualTo("book");
            }
            redis.multi();
            redis.incr("views");
            redis.incr("clicks");
            assertThat(redis.exec()).containsExactly(1L, 1L);
            assertThatThrownBy(() -> redis.move("views", 1)).isInstanceOf(CommandRefusedException.class);

            handler.flush();
            assertThat(log.toString(UTF_8))
                    .containsOnlyOnce("RPOPLPUSH")
                    .contains("\"cart:*\"", "\"order:*\"", "\"clicks\"")
                    .doesNotContain("cart:471");
        } finally {
            logger.removeHandler(handler);
        }
    }
}
