package io.shardring.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class GrowthTest {

    @Test
    void oneRequestGrowsTheRingOntoAFourthNodeUnderLoadWithNoReadMissed(@TempDir Path directory) throws IOException {
        try (RunningSample sample =
                new RunningSample(directory, Map.of(), "--sharding.redis.reshard.keys-per-second=500")) {
            assertThat(sample.output()).contains("fourth node", "/grow");

            String report = sample.send("POST", "/grow?count=4000").body();

            assertThat(report)
                    .containsPattern("Moved [0-9,]+ keys, [0-9,]+ left")
                    .containsPattern(
                            "No read missed and no write was lost: .* [1-9][0-9,]* writes, 0 missed, 0 failed");
            JsonNode ring = sample.get("/actuator/shardring");
            assertThat(ring.path("phase").asString()).isEqualTo("STABLE");
            assertThat(ring.path("nodes").findValuesAsString("name")).containsExactly("a", "b", "c", "d");
            assertThat(ring.path("nodes").findValues("keys")).allMatch(keys -> keys.asInt() > 800);
        }
    }
}
