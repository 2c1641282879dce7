package io.shardring.spring.actuate;

import static io.shardring.spring.testing.Browser.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Browser;
import io.shardring.testing.RedisServers;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

class ReadOnlyEndpointTest {
    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(1);

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void actuatorsReadOnlyAccessWinsOverAdminAndKeysAreShownOnRequest(WebApplicationType stack) {
        try (ConfigurableApplicationContext app = Apps.application(stack, Apps.Everything.class)
                .properties(SERVERS.properties())
                .properties(
                        Apps.WITHOUT_LOGIN,
                        "sharding.redis.admin.enabled=true",
                        "sharding.redis.admin.show-keys=true",
                        "management.endpoints.web.exposure.include=shardring",
                        "management.endpoint.shardring.access=read-only")
                .run()) {
            Browser visitor = new Browser("http://127.0.0.1:"
                    + app.getEnvironment().getProperty("local.server.port") + "/actuator/shardring");

            assertThat(visitor.page().body()).contains("data-root=\"shardring\"");
            assertThat(visitor.get("/assets/main.js").statusCode()).isEqualTo(200);
            assertThat(visitor.postJson("/pause", "").statusCode()).isEqualTo(405);
            assertThat(json(visitor.get("")).get("admin").asBoolean()).isFalse();
            assertThat(json(visitor.get("")).get("showKeys").asBoolean()).isTrue();
            await().until(() -> {
                app.getBean(StringRedisTemplate.class).hasKey("session:4711");
                return json(visitor.get(""))
                        .at("/nodes/0/hotKeys")
                        .findValuesAsString("key")
                        .contains("session:4711");
            });
        }
    }
}
