package io.shardring.spring.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.shardring.Shardring;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.NodeSettings;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Browser;
import io.shardring.testing.RedisServers;
import jakarta.servlet.http.HttpSession;
import java.security.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.session.data.redis.RedisIndexedSessionRepository;
import org.springframework.session.events.SessionDeletedEvent;
import org.springframework.session.events.SessionExpiredEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class SessionTest {
    private static final String SESSIONS = "spring:session:sessions:";

    private final RedisServers servers = RedisServers.start(4);
    private ConfigurableApplicationContext app;

    @AfterEach
    void stop() {
        try (servers) {
            app.close();
        }
    }

    @Test
    void aSessionAndItsTimeToLiveSurviveTheRenameAtLogin() {
        start("default");

        List<String> ids = logInUntilTenSessionsHaveChangedNode();

        assertThat(servers.all().stream().flatMap(server -> server.keys().stream()))
                .containsExactlyInAnyOrderElementsOf(
                        ids.stream().map(SESSIONS::concat).toList());
    }

    @Test
    void indexedSessionsSurviveLoginAndEachExpiresWithOneEvent() {
        start("indexed");
        RedisIndexedSessionRepository repository = app.getBean(RedisIndexedSessionRepository.class);
        Site site = app.getBean(Site.class);

        List<String> ids = logInUntilTenSessionsHaveChangedNode();
        assertThat(repository.findByPrincipalName("ada")).containsOnlyKeys(ids);

        // Expiry is the event of this key, so there must be one on every node.
        Set<String> nodes = new HashSet<>();
        while (nodes.size() < 3) {
            var session = repository.createSession();
            repository.save(session);
            ids.add(session.getId());
            nodes.add(nodeOf("expires:" + session.getId()));
        }
        ids.forEach(id -> expireSoon(repository, id));

        await().untilAsserted(() -> assertThat(site.expired).containsAll(ids));
        await().during(Duration.ofMillis(300))
                .untilAsserted(() -> assertThat(site.expired).hasSameSizeAs(ids));
        assertThat(site.deleted).isEmpty();
        assertThat(repository.findByPrincipalName("ada")).isEmpty();
    }

    @Test
    void indexedSessionsGoThroughAReshardWithNoLogoutAndNoFalseEvent() {
        start("indexed");
        RedisIndexedSessionRepository repository = app.getBean(RedisIndexedSessionRepository.class);
        Site site = app.getBean(Site.class);
        Shardring ring = app.getBean(ShardringConnectionFactory.class).getShardring();
        List<Browser> users =
                new ArrayList<>(Stream.generate(this::loggedIn).limit(40).toList());

        ring.resharding()
                .reshard(ReshardRequest.to(Stream.of("b", "c", "d")
                        .map(name ->
                                NodeSettings.of(servers.get(name).address()).named(name))
                        .toList()));
        // Half of them stay away, so that their sessions are moved in the background.
        await().atMost(Duration.ofSeconds(60)).until(() -> {
            users.add(loggedIn());
            assertThat(users.subList(20, users.size()))
                    .allMatch(user -> user.get("/me").statusCode() == 200);
            return ring.status().phase().equals("STABLE");
        });

        assertThat(users).allMatch(user -> user.get("/me").statusCode() == 200);
        Set<String> ids = repository.findByPrincipalName("ada").keySet();
        assertThat(ids).hasSameSizeAs(users);
        assertThat(servers.get("a").keys()).isEmpty();
        assertThat(site.expired).isEmpty();

        // Real events still come, from the new node too. Any false one would have come before them.
        assertThat(servers.get("d").keys()).anyMatch(key -> key.startsWith(SESSIONS + "expires:"));
        ids.forEach(id -> expireSoon(repository, id));
        await().untilAsserted(() -> assertThat(site.expired).containsExactlyInAnyOrderElementsOf(ids));
        assertThat(site.deleted).isEmpty();
    }

    private Browser loggedIn() {
        Browser browser = new Browser(app);
        browser.get("/visit");
        browser.postForm("/login", "username=ada&password=lovelace");
        return browser;
    }

    private static void expireSoon(RedisIndexedSessionRepository repository, String id) {
        var session = repository.findById(id);
        session.setMaxInactiveInterval(Duration.ofSeconds(1));
        repository.save(session);
    }

    private void start(String repositoryType) {
        app = Apps.application(WebApplicationType.SERVLET, Apps.Everything.class, Site.class)
                .properties(servers.properties("a", "b", "c"))
                .properties("sharding.redis.reshard.keys-per-second=40")
                .properties("spring.session.data.redis.repository-type=" + repositoryType)
                .run();
    }

    /** Returns the sessions' ids after login, having checked each one. */
    private List<String> logInUntilTenSessionsHaveChangedNode() {
        List<String> ids = new ArrayList<>();
        for (int moved = 0; moved < 10; ) {
            Browser browser = new Browser(app);
            String before = browser.get("/visit").body();
            String nodeBefore = nodeOf(before);

            assertThat(browser.postForm("/login", "username=ada&password=lovelace")
                            .statusCode())
                    .isEqualTo(302);

            String[] me = browser.get("/me").body().split(" ");
            assertThat(me).startsWith("ada", before).hasSize(3);
            String after = me[2];
            assertThat(servers.holders(SESSIONS + before)).isEmpty();
            assertThat(servers.get(nodeOf(after)).direct().ttl(SESSIONS + after))
                    .isBetween(1700L, 2100L);
            ids.add(after);
            moved += nodeOf(after).equals(nodeBefore) ? 0 : 1;
        }
        return ids;
    }

    private String nodeOf(String session) {
        List<String> holders = servers.holders(SESSIONS + session);
        assertThat(holders).hasSize(1);
        return holders.get(0);
    }

    @RestController
    static class Site {
        final Queue<String> expired = new ConcurrentLinkedQueue<>();
        final Queue<String> deleted = new ConcurrentLinkedQueue<>();

        @Bean
        static SecurityFilterChain security(HttpSecurity http) {
            return http.authorizeHttpRequests(requests -> requests.requestMatchers("/visit")
                            .permitAll()
                            .anyRequest()
                            .authenticated())
                    .csrf(csrf -> csrf.disable())
                    .formLogin(Customizer.withDefaults())
                    .build();
        }

        @Bean
        static UserDetailsService users() {
            return name -> User.withUsername(name).password("{noop}lovelace").build();
        }

        @GetMapping("/visit")
        String visit(HttpSession session) {
            session.setAttribute("firstId", session.getId());
            return session.getId();
        }

        @GetMapping("/me")
        String me(Principal user, HttpSession session) {
            return user.getName() + " " + session.getAttribute("firstId") + " " + session.getId();
        }

        @EventListener
        void onExpiry(SessionExpiredEvent event) {
            expired.add(event.getSessionId());
        }

        @EventListener
        void onDeletion(SessionDeletedEvent event) {
            deleted.add(event.getSessionId());
        }
    }
}
