package io.shardring.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Browser;
import io.shardring.testing.RedisServers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

class ReadinessTest {
    private static final String READINESS = "/actuator/health/readiness";

    @Test
    void anUnreachableNodeLeavesTheApplicationReadyButACheckThatFailsOnItsReturnDoesNot() {
        try (RedisServers servers = RedisServers.start(2)) {
            IntStream.range(0, 100).forEach(i -> servers.get("a").direct().set("user:" + i, "here"));
            servers.get("b").kill();
            try (ConfigurableApplicationContext app = Apps.application(
                            WebApplicationType.SERVLET, Apps.Everything.class)
                    .properties(servers.properties())
                    .properties(
                            Apps.WITHOUT_LOGIN,
                            "management.endpoints.web.exposure.include=shardring,health",
                            "management.endpoint.health.show-details=always")
                    .run()) {
                Browser browser = new Browser(app);
                assertThat(browser.get(READINESS).statusCode()).isEqualTo(200);
                assertHealthIsDown(browser, "only once all its nodes have answered");

                servers.get("b").restart();

                await().until(() -> browser.get(READINESS).statusCode() == 503);
                assertHealthIsDown(browser, "already holds keys");
                assertThat(browser.json("/actuator/shardring").get("problem").asString())
                        .contains("already holds keys");
                assertThat(browser.get("/actuator/health/liveness").statusCode())
                        .isEqualTo(200);
            }
        }
    }

    private static void assertHealthIsDown(Browser browser, String reason) {
        JsonNode redis = browser.json("/actuator/health/redis");
        assertThat(redis.get("status").asString()).isEqualTo("DOWN");
        assertThat(redis.at("/details/problem").asString()).contains(reason);
    }
}
