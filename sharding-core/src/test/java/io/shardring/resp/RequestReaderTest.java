package io.shardring.resp;

import io.shardring.testing.RedisServer;
import io.shardring.testing.SmallJvm;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RequestReaderTest {
    /** Set {@code -Dseed} to try other streams, and {@code -Dstreams} to try more. */
    @Test
    void underASmallHeapAnySplitGivesWhatRedisWouldParse() throws IOException {
        String seed = System.getProperty("seed", "1"), streams = System.getProperty("streams", "8000");
        try (RedisServer redis = RedisServer.start();
                SmallJvm fuzz = new SmallJvm(24, RequestFuzz.class, "" + redis.port(), seed, streams)) {
            fuzz.assertEndsWell();
        }
    }
}
