package io.shardring.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Browser;
import io.shardring.spring.testing.Console;
import io.shardring.spring.testing.Counters;
import io.shardring.testing.RedisServers;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** In a request, {@code $a} stands for the address of node a, and a single quote for a double one. */
@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
class ReshardEndpointTest {
    private static final String RING = "/actuator/shardring";
    private static final String PASSWORD = "hunter2";

    /** The test class path has Tomcat and Netty, and Boot cannot open a reactive management port with both. */
    static final String WITHOUT_REACTIVE_TOMCAT =
            "org.springframework.boot.tomcat.autoconfigure.reactive.TomcatReactiveWebServerAutoConfiguration,"
                    + "org.springframework.boot.tomcat.autoconfigure.actuate.web.server.TomcatReactiveManagementContextAutoConfiguration";

    /** The status, words of the answer, and the body. */
    private static final String BAD_REQUESTS = """
            400 | No node is given       |
            400 | No node is given       | {}
            400 | well-formed JSON       | {'nodes': hunter2}
            400 | well-formed JSON       | ['$a']
            400 | well-formed JSON       | nodes=$a
            400 | These fields exist     | {'nodes': '$a', 'forse': true}
            400 | nodes: The value       | {'nodes': 7}
            400 | nodes[1]: It is not    | {'nodes': ['$a', null]}
            400 | name, url, weight      | {'nodes': [{'url': '$a', 'password': 'hunter2'}]}
            400 | nodes[0].name          | {'nodes': [{'url': '$a', 'name': 7}]}
            400 | nodes[0].weight        | {'nodes': [{'url': '$a', 'weight': 1.5}]}
            400 | 1 or more              | {'nodes': [{'url': '$a', 'weight': 0}]}
            400 | has no address         | {'nodes': [{'name': 'a'}]}
            400 | port is not a number   | {'nodes': 'redis://:hunter2@127.0.0.1:port'}
            400 | both point to          | {'nodes': '$a,$a'}
            400 | revision: The value    | {'nodes': '$a', 'revision': 99999999999}
            400 | true or false          | {'nodes': '$a', 'force': 'yes'}
            400 | lost: The value        | {'nodes': '$a', 'lost': [1]}
            400 | placement.type         | {'nodes': '$a', 'placement': {'type': 'random'}}
            400 | 1 or more              | {'nodes': '$a', 'placement': {'virtual-nodes': 0}}
            409 | cannot carry credentia | {'nodes': '$a,$b,redis://:hunter2@$c'}
            409 | needs a higher one     | {'nodes': '$a', 'revision': 1}
            409 | but it answers         | {'nodes': '$a', 'lost': 'b'}
            """;

    private final RedisServers servers = RedisServers.start(3, "--requirepass", PASSWORD);
    private ConfigurableApplicationContext app;
    private Browser browser;

    @Parameter
    WebApplicationType stack;

    @AfterEach
    void stop() {
        try (servers) {
            app.close();
        }
    }

    @Test
    void aNodeIsPlannedAndAddedWhileAnotherApplicationMissesNoReadAndLosesNoWrite() {
        start();
        try (ConfigurableApplicationContext other = Apps.application(WebApplicationType.NONE, Apps.RedisOnly.class)
                        .properties(servers.properties("a", "b"))
                        .properties("sharding.redis.password=" + PASSWORD)
                        .run();
                Counters traffic = new Counters(other, "count:")) {
            JsonNode plan = ok(plan("$a,$b,$c", ""));
            assertThat(plan.get("keys").asInt()).isEqualTo(Counters.KEYS);
            assertThat(servers.get("c").keys()).isEmpty();

            JsonNode answer = ok(post("reshard", "{'nodes': '$a,$b,$c', 'revision': 5}"));

            assertThat(answer.get("yaml").asString()).contains("revision: 5", "name: 'a'", filled("$c"));
            awaitStableAt(5);
            assertThat(servers.get("c").keys())
                    .hasSize(plan.get("keysToMove").asInt())
                    .isNotEmpty();
        }
    }

    @Test
    void aMoveToNamedAndWeightedNodesIsPausedResumedAndReversedOnAManagementPort() {
        start(
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "sharding.redis.reshard.keys-per-second=200");
        browser = new Browser(app, "local.management.port");
        String nodes = "['$a', {'name': 'dritter-\u00f6', 'url': '$c', 'weight': 2}]";
        try (Counters traffic = new Counters(app, "count:")) {
            String planned = ok(plan(nodes, "&virtualNodes=160")).get("yaml").asString();
            JsonNode started = ok(post("reshard", "{'nodes': " + nodes + ", 'placement': {'virtual-nodes': 160}}"));
            assertThat(started.get("yaml").asString())
                    .contains("virtual-nodes: 160", "name: 'dritter-\u00f6'", "weight: 2")
                    .isEqualTo(planned);

            JsonNode paused = ok(post("pause", "")).get("reshard");
            assertThat(paused.get("state").asString()).isEqualTo("PAUSED");
            assertThat(paused.get("keysLeft").asInt()).isPositive();
            assertRefused(post("reshard", "{'nodes': '$a'}"), 409, "still moving");
            assertThat(browser.json(RING + "/map").has("before")).isTrue();
            assertThat(paused.get("limit").asInt()).isEqualTo(200);
            assertThat(ok(post("throttle", "{'keysPerSecond': 250}"))
                            .at("/reshard/limit")
                            .asInt())
                    .isEqualTo(250);
            assertThat(ok(post("resume", "{}")).at("/reshard/state").asString()).isEqualTo("MOVING");

            assertThat(ok(post("reverse", "")).get("yaml").asString())
                    .contains("revision: 3", "name: 'b'")
                    .doesNotContain("dritter");
            awaitStableAt(3);
        }
        assertThat(servers.get("c").keys()).isEmpty();
    }

    @Test
    void forceOfflineAndLostReachThePreflight() {
        start();
        servers.get("b").kill();
        // That makes this connection a client that bypasses the starter.
        servers.get("a").direct().get("key");

        assertRefused(post("reshard", "{'nodes': '$a'}"), 409, "name it as lost");
        assertRefused(post("reshard", "{'nodes': '$a', 'lost': ['b']}"), 409, "use force");
        assertThat(ok(plan("$a", "&lost=b")).get("ready").asBoolean()).isFalse();
        assertThat(ok(plan("$a", "&lost=b&force=true&offline=true"))
                        .get("ready")
                        .asBoolean())
                .isTrue();
        ok(post("reshard", "{'nodes': '$a', 'lost': ['b'], 'force': true, 'offline': true}"));

        awaitStableAt(2);
        assertThat(browser.json(RING).get("nodes").findValuesAsString("name")).containsExactly("a");
    }

    @Test
    void badRequestsAndThoseThatAnotherSiteCouldSendChangeNothingAndShowNoPassword() {
        start();

        String log = Console.during(() -> {
            BAD_REQUESTS
                    .lines()
                    .map(line -> line.split("\\s*\\|\\s*", -1))
                    .forEach(row -> assertRefused(post("reshard", row[2]), Integer.parseInt(row[0]), row[1]));
            assertRefused(browser.get(RING + "/plan"), 400, "No node is given");
            assertRefused(plan("[{'url': hunter2}]", ""), 400, "well-formed JSON");
            assertRefused(plan("$a", "&revision=next"), 400, "whole number");
            assertThat(new Browser(app)
                            .postJson(RING + "/reshard", " ".repeat(WholeBody.MAX_BYTES + 1))
                            .statusCode())
                    .isEqualTo(413);
            assertRefused(post("throttle", ""), 400, "No limit is given");
            assertRefused(post("throttle", "{'keysPerSecond': -1}"), 400, "0 or more");
            assertRefused(post("throttle", "{'limit': 5}"), 400, "keysPerSecond");
            assertRefused(post("throttle", "{'keysPerSecond': 5}"), 409, "No keys are moving");
            assertRefused(post("restart", ""), 404, "/reshard");
        });

        assertThat(log).doesNotContain(PASSWORD, "IllegalReferenceCountException");
        for (String action : List.of("pause", "resume", "reverse")) {
            assertRefused(post(action, ""), 409, "No keys are moving");
        }
        assertThatOnlyJsonIsAccepted();
        assertThat(browser.json(RING).get("epoch").asInt()).isEqualTo(1);
    }

    /** A server may close the connection after a body that it did not read, so each request has its own. */
    private void assertThatOnlyJsonIsAccepted() {
        String request = filled("{'nodes': '$a'}");
        Map<String, String> bodies = Map.of(
                "", request,
                "text/plain", request,
                "text/plain; x=application/json", request,
                "multipart/form-data; boundary=x", "--x--",
                "application/x-www-form-urlencoded", "body=" + URLEncoder.encode(request, UTF_8));
        for (String action : List.of("reshard", "pause", "resume", "reverse")) {
            String path = RING + "/" + action + "?body=" + URLEncoder.encode(request, UTF_8);
            bodies.forEach((type, body) -> assertThat(
                            List.of(new Browser(app).post(path, type, body), new Browser(app).post(path, type, "")))
                    .as(action + " as " + type)
                    .extracting(HttpResponse::statusCode)
                    .containsOnly(415));
            assertThat(browser.get(path).statusCode()).isEqualTo(404);
        }
    }

    private void start(String... properties) {
        app = Apps.application(stack, Apps.Everything.class)
                .properties(servers.properties("a", "b"))
                .properties(
                        Apps.WITHOUT_LOGIN + "," + WITHOUT_REACTIVE_TOMCAT,
                        "sharding.redis.password=" + PASSWORD,
                        "sharding.redis.admin.enabled=true",
                        "spring.jackson.property-naming-strategy=SNAKE_CASE",
                        "management.endpoints.web.exposure.include=shardring")
                .properties(properties)
                .run();
        browser = new Browser(app);
    }

    private String filled(String request) {
        return servers.names().stream()
                .reduce(
                        request.replace('\'', '"'),
                        (text, name) ->
                                text.replace("$" + name, servers.get(name).address()));
    }

    private HttpResponse<String> plan(String nodes, String more) {
        return browser.get(RING + "/plan?nodes=" + URLEncoder.encode(filled(nodes), UTF_8) + more);
    }

    private HttpResponse<String> post(String action, String request) {
        return browser.postJson(RING + "/" + action, filled(request));
    }

    private void awaitStableAt(int revision) {
        await().atMost(Duration.ofSeconds(60))
                .until(() -> browser.json(RING).get("reshard").isNull());
        assertThat(browser.json(RING).get("revision").asInt()).isEqualTo(revision);
    }

    private static JsonNode ok(HttpResponse<String> answer) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        assertThat(answer.body()).doesNotContain(PASSWORD);
        return JsonMapper.shared().readTree(answer.body());
    }

    private static void assertRefused(HttpResponse<String> answer, int status, String words) {
        assertThat(answer.body()).contains(words).doesNotContain(PASSWORD);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
    }
}
