package io.shardring.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SentinelProfileTest {

    @Test
    void aProfileOutlivesThePrimaryThatTheSampleSaysToKill(@TempDir Path directory) throws IOException {
        try (RunningSample sample = new RunningSample(directory, Map.of(), "--spring.profiles.active=sentinel")) {
            assertThat(sample.send("PUT", "/users/1", "{\"name\": \"Ada\"}").statusCode())
                    .isEqualTo(200);
            await().untilAsserted(
                            () -> assertThat(sample.get("/actuator/shardring").findValues("lagBytes"))
                                    .extracting(JsonNode::asInt)
                                    .containsExactly(0, 0, 0));
            ProcessHandle primary = sample.children().stream()
                    .filter(child -> sample.output().contains("kill -9 " + child.pid() + "\n"))
                    .findFirst()
                    .orElseThrow();

            primary.destroyForcibly();
            primary.onExit().join();

            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(
                            () -> assertThat(sample.get("/users/1").path("name").asString())
                                    .isEqualTo("Ada"));
            assertThat(sample.send("GET", "/").body()).contains("DOWN").doesNotContain("kill -9");
            sample.stop();
            assertThat(sample.children()).hasSizeGreaterThanOrEqualTo(9).noneMatch(ProcessHandle::isAlive);
        }
    }
}
