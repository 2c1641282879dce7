package io.shardring.spring.dashboard;

import static io.shardring.spring.dashboard.Chromium.soon;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.spring.testing.Apps;
import io.shardring.testing.RedisServers;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** The page in a real browser, on real applications and servers. */
class DashboardTest {
    private static final String EXPOSED = "management.endpoints.web.exposure.include=shardring";
    private static final int KEYS = 900;

    @RegisterExtension
    static final Chromium PAGE = new Chromium();

    /** On WebFlux, with a changed base path and no login. */
    @Nested
    class Watching {
        private static final String MARKUP = "<img src=x onerror=alert()><b>\"'&amp;";

        private static RedisServers servers;
        private static ConfigurableApplicationContext app;

        @BeforeAll
        static void start() {
            servers = RedisServers.start(3);
            app = Apps.application(WebApplicationType.REACTIVE, Apps.Everything.class)
                    .properties(servers.properties())
                    .properties(Map.of("sharding.redis.nodes[2].name", MARKUP))
                    .properties(Apps.WITHOUT_LOGIN, EXPOSED, "management.endpoints.web.base-path=/ops")
                    .run();
            fill(app);
        }

        @AfterAll
        static void stop() {
            try (RedisServers closing = servers) {
                app.close();
            }
        }

        @BeforeEach
        void open() {
            PAGE.open(origin(app) + "/ops/shardring");
            PAGE.awaitText("#health", "All 3 nodes up");
        }

        @Test
        void aKeyIsLocatedAndWhatIsTypedOrSelectedSurvivesRefreshes() {
            String key = Apps.keyOn(app, "b", "a+b&c #");
            PAGE.click("#key");
            PAGE.type(key);

            PAGE.awaitText("#location", key + " belongs on b", servers.get("b").address());
            PAGE.awaitText("#ring .pin", "");
            PAGE.awaitText("#detail h2", "b");

            PAGE.tabTo("#nodes tbody button");
            PAGE.run("getSelection().selectAllChildren(document.querySelector('#detail header .mono'))");
            redis(app).opsForValue().set(key, "new");
            PAGE.awaitText("#totals .figure", "Keys " + (KEYS + 1));
            redis(app).delete(key);

            assertThat(PAGE.hasFocus("#nodes [data-node=b] button")).isTrue();
            assertThat(PAGE.run("return String(getSelection())"))
                    .isEqualTo(servers.get("b").address());
            assertThat(PAGE.run("return document.getElementById('key').value")).isEqualTo(key);
        }

        @Test
        void aNodeIsSeenToDieAndToReturn() {
            Map<String, String> held = servers.get("a").keys().stream().collect(toMap(key -> key, key -> "value"));
            servers.get("a").kill();
            try {
                PAGE.awaitText("#health", "1 of 3 nodes down");
                PAGE.awaitText("#notices", "Down: a.");
                PAGE.awaitText("#nodes [data-node=a]", "Down");
                PAGE.awaitText("#nodes [data-node=b]", "Up");
            } finally {
                servers.get("a").restart();
                servers.get("a").direct().mset(held);
            }
            PAGE.awaitText("#health", "All 3 nodes up");
        }

        @Test
        void aPlantedHotKeyIsSpottedWithItsIdMasked() {
            String key = Apps.keyOn(app, "b", "session:9f3k");

            readUntilHot(key, "session:* Hot b");

            PAGE.awaitText("#nodes [data-node=b]", "Hot key");
            assertThat(PAGE.texts("body")).singleElement().asString().doesNotContain("9f3k");
        }

        @Test
        void markupInAKeyAndInANodesNameStaysText() {
            String key = Apps.keyOn(app, MARKUP, MARKUP + ":");
            PAGE.click("#key");
            PAGE.type(key, Keys.ENTER);

            PAGE.awaitText("#location", key + " belongs on " + MARKUP);
            PAGE.awaitText("#nodes tr", MARKUP);
            PAGE.awaitText("#ring .legend", MARKUP);
            readUntilHot(key, MARKUP + ":* Hot");
            assertThat(PAGE.run("return document.querySelectorAll('main img, main b').length"))
                    .isEqualTo(0L);
        }

        @Test
        void theScansFindABigKeyAndAMisplacedOne() {
            String stray = Apps.keyOn(app, "a", "stray:");
            servers.get("b").direct().set(stray, "x".repeat(2_000_000));
            try {
                PAGE.click("#scan");
                PAGE.click("#verify");

                PAGE.awaitText("#big-keys tr", "stray:* b string", "MB");
                PAGE.awaitText("#verification tr", "b 1", "belongs on \"a\"");
            } finally {
                servers.get("b").direct().del(stray);
            }
        }

        @Test
        void withoutAdminItSaysSoAndAPreviewCannotBeStarted() {
            PAGE.awaitText("#notices", "read-only", "sharding.redis.admin.enabled=true");

            PAGE.click("#edit");
            PAGE.click("[aria-label='Remove b']");
            PAGE.click("#preview");

            PAGE.awaitText("#plan", "Keys to move " + servers.get("b").keys().size());
            assertThat(PAGE.texts("#start, #force-choice")).isEmpty();
        }

        private void readUntilHot(String key, String row) {
            soon().untilAsserted(() -> {
                IntStream.range(0, 100).forEach(i -> redis(app).opsForValue().get(key));
                assertThat(PAGE.texts("#hot-keys tr")).anyMatch(text -> text.contains(row));
            });
        }
    }

    /** On MVC, under a context path, and behind Spring Security, with a login form and CSRF protection. */
    @Nested
    class Resharding {
        private final RedisServers servers = RedisServers.start(3);
        private ConfigurableApplicationContext app;

        @AfterEach
        void stop() {
            try (servers) {
                app.close();
            }
        }

        @Test
        void aNodeIsAddedByKeyboardAfterAReversalAndThenTheLoginAndTheApplicationEnd() {
            startAndSignIn();

            beginToAddC(2);
            PAGE.press("#reverse");
            PAGE.awaitText("#confirm", "Reverse the move to revision 2?");
            PAGE.press("#confirm-yes");
            PAGE.awaitText("#layout", "Revision 3", "stable");
            PAGE.awaitText("#finished pre", "revision: 3");
            assertThat(servers.get("c").keys()).isEmpty();
            PAGE.press("#dismiss");

            beginToAddC(4);
            PAGE.press("#pause");
            PAGE.awaitText("#progress", "Paused", "Resume", "Time left");
            PAGE.tabTo("#limit");
            PAGE.type("5000", Keys.ENTER);
            PAGE.awaitText("#progress", "Cap 5,000");
            PAGE.press("#pause");

            PAGE.awaitText(
                    "#finished pre",
                    "revision: 4",
                    "name: 'c'",
                    servers.get("c").address());
            assertThat(PAGE.hasFocus("#finished-title")).isTrue();
            PAGE.press("#finished .yaml button");
            PAGE.awaitText("#finished .yaml button", "Copied");
            assertThat(servers.get("c").keys()).isNotEmpty();
            PAGE.awaitText(
                    "#nodes [data-node=c]", "Up " + servers.get("c").keys().size());
            PAGE.awaitText("#totals .figure", "Keys " + KEYS);

            PAGE.forgetCookies();
            PAGE.awaitText("#connection", "Your login has expired");
            app.close();
            PAGE.awaitText("#connection", "The application does not answer");
        }

        @Test
        void aPostGetsThroughWhenTheCsrfTokenIsKeptInACookie() {
            startAndSignIn(TokenInCookie.class);

            PAGE.click("#scan");

            PAGE.awaitText("#big-keys", KEYS + " keys scanned");
        }

        private void startAndSignIn(Class<?>... configurations) {
            app = Apps.application(WebApplicationType.SERVLET, Apps.Everything.class)
                    .sources(configurations)
                    .properties(servers.properties("a", "b"))
                    .properties(
                            EXPOSED,
                            "server.servlet.context-path=/shop",
                            "spring.autoconfigure.exclude=org.springframework.boot.session.data.redis.autoconfigure.SessionDataRedisAutoConfiguration",
                            "spring.security.user.password=secret",
                            "sharding.redis.admin.enabled=true",
                            "sharding.redis.reshard.keys-per-second=5")
                    .run();
            fill(app);
            PAGE.open(origin(app) + "/shop/actuator/shardring");
            PAGE.tabTo("#username");
            PAGE.type("user", Keys.TAB, "secret", Keys.ENTER);
            PAGE.awaitText("#health", "All 2 nodes up");
        }

        private void beginToAddC(int revision) {
            String address = servers.get("c").address();
            PAGE.press("#edit");
            PAGE.press("#add-node");
            PAGE.type("c", Keys.TAB, address, Keys.ENTER);
            PAGE.awaitText("#plan .moving", "");
            PAGE.press("#start");
            PAGE.awaitText("#confirm", "Reshard to revision " + revision + "?", "Add c (" + address + ")");
            PAGE.press("#confirm-yes");
            PAGE.awaitText("#progress", "Moving keys to revision " + revision);
            soon().until(() -> PAGE.hasFocus("#edit"));
        }
    }

    static class TokenInCookie {
        @Bean
        SecurityFilterChain security(HttpSecurity http) {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .csrf(csrf -> csrf.spa())
                    .formLogin(Customizer.withDefaults())
                    .build();
        }
    }

    private static void fill(ConfigurableApplicationContext app) {
        redis(app)
                .opsForValue()
                .multiSet(IntStream.range(0, KEYS).boxed().collect(toMap(i -> "user:" + i, i -> "value")));
    }

    private static StringRedisTemplate redis(ConfigurableApplicationContext app) {
        return app.getBean(StringRedisTemplate.class);
    }

    private static String origin(ConfigurableApplicationContext app) {
        return "http://127.0.0.1:" + app.getEnvironment().getRequiredProperty("local.server.port");
    }
}
