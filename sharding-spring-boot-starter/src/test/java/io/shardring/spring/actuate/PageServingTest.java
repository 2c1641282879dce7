package io.shardring.spring.actuate;

import static io.shardring.spring.testing.Browser.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Browser;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The endpoint at a path of the user's choice, behind Spring Security, and with CORS open to all. */
@ParameterizedClass
@CsvSource({"SERVLET,false", "SERVLET,true", "REACTIVE,false", "REACTIVE,true"})
class PageServingTest {
    private static final String SITE = "Sec-Fetch-Site";
    private static final String[] BROWSER = {"User-Agent", "Mozilla/5.0 (X11)", "Accept-Language", "en"};

    private static RedisServers servers;
    private static ConfigurableApplicationContext app;
    private static String origin;
    private static String root;
    private static Browser operator;

    @Parameter(0)
    WebApplicationType stack;

    @Parameter(1)
    boolean ownPort;

    @BeforeParameterizedClassInvocation
    static void start(WebApplicationType type, boolean ownPort) {
        servers = RedisServers.start(2);
        Class<?> login = type == WebApplicationType.SERVLET ? Logins.Mvc.class : Logins.WebFlux.class;
        app = Apps.application(type, Apps.Everything.class, login, Logins.PlainPasswords.class)
                .sources(ownPort ? new Class<?>[] {Echo.class} : new Class<?>[0])
                .properties(servers.properties("a"))
                .properties(
                        "spring.autoconfigure.exclude=" + ReshardEndpointTest.WITHOUT_REACTIVE_TOMCAT,
                        "sharding.redis.admin.enabled=true",
                        "server.servlet.context-path=/shop",
                        "spring.webflux.base-path=/shop",
                        "management.endpoints.web.base-path=/manage",
                        "management.endpoints.web.path-mapping.shardring=redis/ring",
                        "management.endpoints.web.exposure.include=shardring,health",
                        "management.endpoints.web.cors.allowed-origin-patterns=*",
                        "management.endpoints.web.cors.allowed-methods=*",
                        "management.endpoints.web.cors.allowed-headers=*",
                        "management.endpoints.web.cors.allow-credentials=true")
                .properties(
                        ownPort
                                ? Map.of("management.server.port", 0, "management.server.address", "127.0.0.1")
                                : Map.of())
                .run();
        origin = "http://127.0.0.1:"
                + app.getEnvironment().getProperty(ownPort ? "local.management.port" : "local.server.port");
        root = origin + (ownPort ? "" : "/shop") + "/manage/redis/ring";
        operator = operator("off");
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        try (RedisServers closing = servers) {
            app.close();
        }
    }

    @Test
    void aBrowserGetsThePageUnderAStrictPolicyAndOtherClientsGetJson() {
        HttpResponse<String> page = operator.page();

        assertThat(header(page, "Content-Type")).isEqualTo("text/html;charset=UTF-8");
        assertThat(header(page, "Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(header(page, "Cache-Control")).isEqualTo("no-store");
        assertThat(page.body())
                .contains("data-root=\"ring\"", "data-csrf-token=\"\"")
                .doesNotContain("{{");
        assertThat(json(operator.get("")).get("revision").asInt()).isEqualTo(1);
        for (String accept : List.of(
                "*/*",
                "application/json",
                "application/json, text/plain, */*",
                "application/vnd.spring-boot.actuator.v3+json",
                "application/vnd.spring-boot.actuator.v2+json",
                "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2")) {
            HttpResponse<String> answer = operator.get("", "Accept", accept);
            assertThat(header(answer, "Content-Type")).as(accept).contains("json");
            assertThat(json(answer).get("admin").asBoolean()).isTrue();
        }
    }

    @Test
    void theFilesThatThePageNamesAreFoundFromAnyPrefixAndAreRevalidated() {
        Map<String, String> types = Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
        URI proxied = URI.create("https://proxy.invalid/some/prefix/ring");
        List<String> references = found("(?:src|href)=\"([^\"#]+)\"", operator.page());

        assertThat(references).hasSizeGreaterThan(2).allSatisfy(reference -> {
            String resolved = proxied.resolve(reference).toString();
            assertThat(resolved).startsWith(proxied + "/assets/");
            String path = resolved.substring(proxied.toString().length());
            String type = types.get(path.substring(path.lastIndexOf('.') + 1));
            HttpResponse<String> file = operator.get(path, "Accept", type + ",*/*;q=0.1");
            assertThat(file.body()).isNotBlank();
            assertThat(header(file, "Content-Type")).startsWith(type);
            assertThat(header(file, "X-Content-Type-Options")).isEqualTo("nosniff");
            assertThat(header(file, "Cache-Control")).contains("no-cache");
            assertThat(operator.get(path, "If-None-Match", header(file, "ETag")).statusCode())
                    .isEqualTo(304);
            assertThat(operator.get(path, "If-None-Match", "W/\"older\"").body())
                    .isEqualTo(file.body());
        });
    }

    @Test
    void nothingElseInTheJarIsServed() {
        for (String path : List.of(
                "/assets/index.html",
                "/assets/missing.js",
                "/other/main.js",
                "/assets/..%2Flua%2Fsize.lua",
                "/assets/../lua/size.lua",
                "/assets/x.js?name=../lua/size.lua",
                "/assets/x.js?name=../dashboard/main.js")) {
            assertThat(operator.get(path).statusCode()).as(path).isIn(400, 404);
        }
        if (ownPort) {
            HttpResponse<String> onTheMainPort = new Browser(app).get("/shop/manage/redis/ring/assets/main.js");
            assertThat(onTheMainPort.statusCode()).isEqualTo(404);
            assertThat(onTheMainPort.headers().firstValue("Content-Security-Policy"))
                    .isEmpty();
        }
    }

    @Test
    void aBodyIsHandedOverWholeToTheEndpointAndUnchangedToAnyOtherRoute() {
        String body = "{\"nodes\": [\"" + servers.get("a").address() + "\"]}";
        Browser encoding = new Browser(root.replace("/ring", "/%72ing"), Logins.KIND, "off");

        assertThat(encoding.postJson("/map", body, "Authorization", Logins.OPERATOR)
                        .body())
                .contains("owners");
        if (ownPort) {
            assertThat(new Browser(app)
                            .postJson("/shop" + Echo.PATH, body, Logins.KIND, "off")
                            .body())
                    .isEqualTo(body);
        }
    }

    @Test
    void securityCoversEveryRoute() {
        Browser stranger = new Browser(root, Logins.KIND, "off");
        String tag = header(operator.get("/assets/main.js"), "ETag");

        assertThat(List.of(
                        stranger.page(),
                        stranger.get(""),
                        stranger.get("/map"),
                        stranger.get("/assets/main.js", "If-None-Match", tag),
                        stranger.postJson("/big-keys", "")))
                .extracting(HttpResponse::statusCode)
                .containsOnly(401);
    }

    @Test
    void aWriteNeedsTheTokenThatThePageGetsOrUnderSpaTheCookie() {
        for (String kind : List.of("session", "cookie", "spa")) {
            Browser visitor = operator(kind);
            HttpResponse<String> page = visitor.page();
            String name = found("data-csrf-header=\"(.+?)\"", page).get(0);
            String token = kind.equals("spa")
                    ? visitor.cookie("XSRF-TOKEN")
                    : found("data-csrf-token=\"(.+?)\"", page).get(0);
            visitor.get("");

            assertThat(visitor.postJson("/pause", "").statusCode()).as(kind).isIn(401, 403);
            assertThat(visitor.postJson("/pause", "", name, token).body())
                    .as(kind)
                    .contains("No keys are moving");
        }
    }

    @Test
    void anotherSiteCanNeitherWriteNorScanNorDialWhateverCorsAllows() {
        RedisServer spare = servers.get("b");
        String dialled = connectionsTo(spare);
        String plan = "?nodes=" + spare.address();
        String body = "{\"nodes\": \"" + spare.address() + "\"}";
        for (String[] marks : new String[][] {
            {SITE, "cross-site"}, {SITE, "same-site"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "null"}, BROWSER
        }) {
            for (String path :
                    List.of("/plan" + plan, "/%70lan" + plan, "/locate" + plan + "&question=plan", "/verify")) {
                assertRefused(operator.get(path, marks));
            }
            for (String path : List.of("/reshard", "/plan", "/big-keys", "/throttle")) {
                assertRefused(operator.postJson(path, body, marks));
            }
            assertThat(List.of(
                            operator.get("", marks),
                            operator.get("/locate?key=k", marks),
                            operator.get("/assets/main.js", marks)))
                    .extracting(HttpResponse::statusCode)
                    .containsOnly(200);
        }
        assertThat(connectionsTo(spare)).isEqualTo(dialled);
        assertThat(json(operator.get("/big-keys")).get("state").asString()).isEqualTo("NONE");

        assertThat(List.of(
                        operator.get("/plan" + plan),
                        operator.get("/plan" + plan, SITE, "none"),
                        operator.postJson("/plan", body, "Origin", origin),
                        // As behind a proxy that changes the Host header.
                        operator.postJson("/plan", body, SITE, "same-origin", "Origin", "https://proxy.invalid"),
                        new Browser(root, BROWSER)
                                .get(
                                        "/plan" + plan,
                                        "X-Requested-With",
                                        "XMLHttpRequest",
                                        Logins.KIND,
                                        "off",
                                        "Authorization",
                                        Logins.OPERATOR)))
                .extracting(HttpResponse::statusCode)
                .containsOnly(200);
        assertThat(connectionsTo(spare)).isNotEqualTo(dialled);
    }

    private static void assertRefused(HttpResponse<String> answer) {
        assertThat(answer.statusCode()).as(answer.uri().toString()).isEqualTo(403);
        assertThat(json(answer).get("message").asString()).contains("another site");
    }

    private static String connectionsTo(RedisServer server) {
        return server.info("total_connections_received");
    }

    private static Browser operator(String csrf) {
        return new Browser(root, Logins.KIND, csrf, "Authorization", Logins.OPERATOR);
    }

    private static String header(HttpResponse<String> answer, String name) {
        return String.join(", ", answer.headers().allValues(name));
    }

    private static List<String> found(String pattern, HttpResponse<String> page) {
        return Pattern.compile(pattern)
                .matcher(page.body())
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** A route of the application's own, at a path that the endpoint has on the management port. */
    @RestController
    static class Echo {
        static final String PATH = "/manage/redis/ring/echo";

        @PostMapping(PATH)
        String echo(@RequestBody String body) {
            return body;
        }
    }
}
