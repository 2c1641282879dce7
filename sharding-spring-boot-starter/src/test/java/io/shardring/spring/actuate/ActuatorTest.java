package io.shardring.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Browser;
import io.shardring.testing.RedisServers;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;
import tools.jackson.databind.JsonNode;

@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
class ActuatorTest {
    private static final String PASSWORD = "hunter2";

    private static RedisServers servers;
    private static ConfigurableApplicationContext app;
    private static Browser browser;

    @Parameter
    WebApplicationType stack;

    @BeforeParameterizedClassInvocation
    static void start(WebApplicationType type) {
        servers = RedisServers.start(3, "--requirepass", PASSWORD);
        app = Apps.application(type, Apps.Everything.class)
                .properties(servers.properties())
                .properties(
                        Apps.WITHOUT_LOGIN,
                        "sharding.redis.timeout=1s",
                        "sharding.redis.password=" + PASSWORD,
                        "sharding.redis.nodes[1].password=" + PASSWORD,
                        "sharding.redis.nodes[2].url=redis://:" + PASSWORD + "@"
                                + servers.get("c").address(),
                        "sharding.redis.nodes[2].weight=2",
                        "sharding.redis.sentinel.password=" + PASSWORD,
                        "sharding.redis.nodes[1].sentinel.password=" + PASSWORD,
                        "other.url=redis-sentinel://:" + PASSWORD + "@" + Apps.deadAddress() + "#group",
                        "launch.command=app.jar --sharding.redis.password=" + PASSWORD,
                        "spring.jackson.property-naming-strategy=SNAKE_CASE",
                        "management.endpoints.web.exposure.include=shardring,health,env,configprops",
                        "management.endpoints.access.default=unrestricted",
                        "management.endpoint.shardring.access=unrestricted",
                        "management.endpoint.health.show-details=always",
                        "management.endpoint.env.show-values=always",
                        "management.endpoint.configprops.show-values=always")
                .run();
        browser = new Browser(app);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        try (RedisServers closing = servers) {
            app.close();
        }
    }

    @Test
    void theEndpointShowsThePlacementAndEachNode() {
        JsonNode ring = browser.json("/actuator/shardring");

        assertThat(ring.propertyNames())
                .containsExactly(
                        "placement",
                        "revision",
                        "epoch",
                        "phase",
                        "reshard",
                        "nodes",
                        "ejected",
                        "instances",
                        "layout",
                        "yaml",
                        "admin",
                        "showKeys");
        assertThat(ring.get("placement")).hasToString("{\"type\":\"ring\",\"hash\":\"xxh3\",\"virtualNodes\":1000}");
        assertThat(ring.get("reshard").isNull()).isTrue();
        assertThat(ring.get("nodes").findValuesAsString("name")).containsExactly("a", "b", "c");
        assertThat(ring.get("nodes").findValuesAsString("status")).containsOnly("UP");
        assertThat(ring.get("nodes").findValues("share").stream()
                        .mapToDouble(JsonNode::asDouble)
                        .sum())
                .isCloseTo(1, within(1e-9));
        assertThat(ring.at("/nodes/2/address").asString())
                .isEqualTo(servers.get("c").address());
        assertThat(ring.at("/nodes/2/weight").asInt()).isEqualTo(2);
        assertThat(ring.at("/layout/2"))
                .hasToString("{\"name\":\"c\",\"url\":\"" + servers.get("c").address() + "\",\"weight\":2}");
        assertThat(ring.get("instances").findValuesAsString("self")).containsExactly("true");
        assertThat(ring.get("admin").asBoolean()).isFalse();
        // An answer can be a second old.
        await().until(() ->
                browser.json("/actuator/shardring").at("/nodes/2/keys").asInt()
                        == servers.get("c").keys().size());
    }

    @Test
    void locateNamesTheNodeThatReallyHoldsTheKey() {
        for (String key : List.of("user:1", "user:2", "cart:{7}", "a/b//", "a;b,c", "a b+c%&d=", "ключ", " ", "")) {
            app.getBean(StringRedisTemplate.class).opsForValue().set(key, "value");

            JsonNode answer = browser.json("/actuator/shardring/locate?key=" + URLEncoder.encode(key, UTF_8));

            assertThat(answer.get("key").asString()).isEqualTo(key);
            assertThat(servers.holders(key)).containsExactly(answer.get("node").asString());
            assertThat(answer.propertyNames()).containsExactlyInAnyOrder("key", "node", "address", "tag", "position");
        }
    }

    @Test
    void locateNeedsAKeyAndOtherPathsDoNotExist() {
        assertThat(browser.get("/actuator/shardring/locate").statusCode()).isEqualTo(400);
        assertThat(browser.get("/actuator/shardring/other?key=k").statusCode()).isEqualTo(404);
    }

    @Test
    void aChangeIsPreviewedWithoutTheSwitchByQueryOrByBody() {
        String node = servers.get("a").address();
        JsonNode now = browser.json("/actuator/shardring/map");
        JsonNode proposed = browser.json("/actuator/shardring/map?nodes=" + node);

        assertThat(now.propertyNames()).containsExactly("nodes", "owners", "comparable");
        assertThat(proposed.get("before")).hasSize(2048).isEqualTo(now.get("owners"));
        assertThat(proposed.get("owners")).extracting(JsonNode::asInt).containsOnly(0);
        String body = "{\"nodes\": \"" + node + "\"}";
        assertThat(Browser.json(browser.postJson("/actuator/shardring/map", body)))
                .isEqualTo(proposed);
        assertThat(Browser.json(browser.postJson("/actuator/shardring/plan", body))
                        .get("revision")
                        .asInt())
                .isEqualTo(2);
        assertThat(browser.get("/actuator/shardring/map?placement=modulo").body())
                .contains("No node is given");
    }

    @Test
    void aBigKeyIsFoundOnRequestAndNoAnswerShowsItsId() {
        String key = Apps.keyOn(app, "b", "session:9f86d081");
        app.getBean(StringRedisTemplate.class).opsForValue().set(key, "x".repeat(2_000_000));
        assertThat(browser.json("/actuator/shardring/big-keys").get("state").asString())
                .isEqualTo("NONE");

        assertThat(browser.postJson("/actuator/shardring/big-keys", "").statusCode())
                .isEqualTo(200);

        JsonNode biggest = await().until(
                        () -> browser.json("/actuator/shardring/big-keys"),
                        scan -> scan.get("state").asString().equals("DONE"))
                .at("/keys/0");
        assertThat(biggest.toString())
                .startsWith("{\"key\":\"session:*\",\"node\":\"b\",\"type\":\"string\",\"bytes\":2");
        assertThat(browser.get("/actuator/shardring/plan?nodes="
                                + servers.get("a").address())
                        .body())
                .contains("session:*")
                .doesNotContain("9f86d081");
    }

    @Test
    void verifyKeepsItsResultUntilItIsRefreshed() {
        String stray = Apps.keyOn(app, "b", "session:");
        JsonNode first = verified("");
        assertThat(first.get("state").asString()).isEqualTo("OK");
        servers.get("a").direct().set(stray, "");
        try {
            assertThat(verified("")).isEqualTo(first);

            JsonNode second = verified("?refresh=true");

            assertThat(second.get("state").asString()).isEqualTo("MISPLACED");
            assertThat(second.at("/nodes/0/examples/0").asString()).isEqualTo("\"session:*\" belongs on \"b\"");
            assertThat(second.toString()).doesNotContain(PASSWORD);
            assertThat(browser.get("/actuator/shardring/verify?refresh=soon").statusCode())
                    .isEqualTo(400);
        } finally {
            servers.get("a").direct().del(stray);
        }
    }

    private static JsonNode verified(String query) {
        browser.get("/actuator/shardring/verify" + query);
        return await().until(
                        () -> browser.json("/actuator/shardring/verify"),
                        answer -> !answer.get("state").asString().equals("RUNNING"));
    }

    @Test
    void writesAreForbiddenUntilSwitchedOnWhateverActuatorAllows() {
        for (String action : List.of("reshard", "pause", "resume", "throttle", "reverse")) {
            HttpResponse<String> answer = browser.postJson(
                    "/actuator/shardring/" + action,
                    "{\"nodes\": [\"" + servers.get("a").address() + "\"]}");

            assertThat(answer.statusCode()).isEqualTo(403);
            assertThat(answer.body()).contains("sharding.redis.admin.enabled=true");
        }
        assertThat(browser.json("/actuator/shardring").get("revision").asInt()).isEqualTo(1);
    }

    @Test
    void healthNamesAFrozenNodeWithoutWaitingForItAndRecoversWithIt() {
        assertThat(browser.get("/actuator/health").statusCode()).isEqualTo(200);
        servers.get("b").freeze();
        JsonNode redis;
        try {
            // Twice the ring's timeout leaves room for HTTP on a busy machine.
            redis = assertTimeout(Duration.ofSeconds(2), () -> browser.json("/actuator/health"))
                    .at("/components/redis");
            assertThat(browser.get("/actuator/health/liveness").statusCode()).isEqualTo(200);
            assertThat(browser.get("/actuator/health/readiness").statusCode()).isEqualTo(200);
        } finally {
            servers.get("b").thaw();
        }

        assertThat(redis.get("status").asString()).isEqualTo("DOWN");
        assertThat(redis.at("/details/nodes").findValuesAsString("status")).containsExactly("UP", "DOWN", "UP");
        assertThat(redis.at("/details/nodes/b/error").asString()).isNotBlank();
        assertThat(redis.at("/details/unavailableShare").asDouble()).isCloseTo(0.25, within(0.03));
        await().until(() -> browser.get("/actuator/health/redis").statusCode() == 200);
    }

    @Test
    void noEndpointShowsAPasswordEvenWhenToldToShowValues() {
        for (String endpoint : List.of("shardring", "health", "env", "configprops/sharding.redis")) {
            assertThat(browser.get("/actuator/" + endpoint).body())
                    .contains(servers.get("a").address())
                    .doesNotContain(PASSWORD);
        }
    }
}
