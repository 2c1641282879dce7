package io.shardring.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Browser;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.SentinelGroup;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.ValueOperations;
import tools.jackson.databind.JsonNode;

class FailoverEndpointTest {
    private static final String RING = "/actuator/shardring";
    private static final String HEALTH = "/actuator/health/redis";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void aGroupJoinsThroughTheEndpointShowsItsMembersAndServesAfterAPromotion() {
        try (RedisServers servers = RedisServers.start(1);
                SentinelGroup group = SentinelGroup.start("g", 1, 1);
                ConfigurableApplicationContext app = start(servers, "sharding.redis.admin.enabled=true")) {
            Browser browser = new Browser(app);
            ValueOperations<String, String> values =
                    app.getBean(StringRedisTemplate.class).opsForValue();
            RedisServer primary = group.members().get(0);
            RedisServer replica = group.members().get(1);
            String twoSentinels = group.url().replace("://", "://" + Apps.deadAddress() + ",");

            HttpResponse<String> answer = browser.postJson(
                    RING + "/reshard",
                    "{\"nodes\": \"" + twoSentinels + "," + servers.get("a").address() + "\"}");

            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
            await().atMost(PATIENCE)
                    .until(() -> browser.json(RING).get("reshard").isNull());
            JsonNode members = browser.json(RING).at("/nodes/1/members");
            assertThat(members.findValuesAsString("address")).containsExactly(primary.address(), replica.address());
            assertThat(members.findValuesAsString("role")).containsExactly("primary", "replica");
            assertThat(members.get(1).propertyNames()).contains("lagBytes", "lagSeconds");
            String key = Apps.keyOn(app, "g", "key:");
            values.set(key, "before");
            await().until(() -> "before".equals(replica.direct().get(key)));

            primary.kill();

            await().atMost(PATIENCE).ignoreExceptions().until(() -> "before".equals(values.get(key)));
            values.set(key, "after");
            assertThat(replica.direct().get(key)).isEqualTo("after");
            assertThat(browser.json(RING).at("/nodes/1/members/0/address").asString())
                    .isEqualTo(replica.address());
            assertThat(browser.get(HEALTH).statusCode()).isEqualTo(200);
        }
    }

    @Test
    void anEjectedNodeIsNamedWhileTheOthersServeItsShare() {
        try (RedisServers servers = RedisServers.start(3);
                ConfigurableApplicationContext app = start(servers, "sharding.redis.eject-after=200ms")) {
            Browser browser = new Browser(app);
            String key = Apps.keyOn(app, "b", "key:");

            servers.get("b").kill();

            await().atMost(PATIENCE).untilAsserted(() -> {
                JsonNode health = browser.json(HEALTH);
                assertThat(health.at("/details/ejected")).hasToString("[\"b\"]");
                assertThat(health.get("status").asString()).isEqualTo("UP");
            });
            assertThat(browser.json(RING).get("ejected")).hasToString("[\"b\"]");
            assertThat(app.getBean(StringRedisTemplate.class).opsForValue().increment(key))
                    .isEqualTo(1);
        }
    }

    private static ConfigurableApplicationContext start(RedisServers servers, String property) {
        return Apps.application(WebApplicationType.SERVLET, Apps.Everything.class)
                .properties(servers.properties())
                .properties(
                        property,
                        Apps.WITHOUT_LOGIN,
                        "management.endpoints.web.exposure.include=shardring,health",
                        "management.endpoint.health.show-details=always")
                .run();
    }
}
