package io.shardring.spring.autoconfigure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Console;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientConfigurationBuilderCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

class StartupReportTest {
    private static final String SECRET = "hunter2";
    private static final String A = Apps.deadAddress();
    private static final String B = Apps.deadAddress();
    private static final String NODES = "nodes=" + A + "," + B + " ";
    private static final String PORT = NODES + "proxy.port=0 ";

    /** Settings below {@code sharding.redis}, separated by spaces; the property at fault; words of the report. */
    static Stream<Arguments> badSettings() {
        String tooMany =
                IntStream.range(0, 1025).mapToObj(i -> Apps.deadAddress()).collect(joining(","));
        return Stream.of(
                arguments("nodes=redis://:hunter2@127.0.0.1:port", "nodes[0].url", "port is not a number"),
                arguments("nodes=redis://app:hunter2,hunter2@" + A, "nodes[0].url", "percent-encode"),
                arguments("nodes=http://:hunter2@" + A, "nodes[0].url", "unknown scheme"),
                arguments("nodes=" + A + ";" + B, "nodes[0].url", "host:port"),
                arguments("nodes=${MISSING}", "nodes[0].url", "placeholder"),
                arguments("nodes=redis://:hunter2@" + A + "/3", "nodes[0].url", "names database 3"),
                arguments("nodes=" + A + ",redis://:hunter2@" + A, "nodes[1].url", "both point to " + A),
                arguments(
                        "nodes[0].url=" + A + " nodes[0].name=a nodes[1].url=" + B + " nodes[1].name=a",
                        "nodes[1].name",
                        "Two nodes are named \"a\""),
                arguments("nodes[0].url=" + A + " nodes[0].weight=0", "nodes[0].weight", "1 or more"),
                arguments("nodes[0].url=" + A + " nodes[0].weight=1.5", "nodes[0].weight", "a whole number"),
                arguments("nodes[0].url=" + A + " nodes[0].wieght=2", "nodes[0].wieght", "url, name, weight"),
                arguments("nodes[0].password=hunter2", "nodes[0].url", "no address"),
                arguments("nodes[0]=" + A + " nodes[2]=redis://:hunter2@" + B, "nodes", "no gaps"),
                arguments("nodes.a.url=redis://:hunter2@" + A, "nodes.a.url", "The nodes are a list"),
                arguments("nodes=" + tooMany, "nodes", "1,024"),
                arguments("node=redis://:hunter2@" + A, "node", "no such setting"),
                arguments(NODES + "pasword=hunter2", "pasword", "no such setting"),
                arguments(NODES + "password=${MISSING}", "password", "placeholder"),
                arguments(NODES + "connect.timeout=1s", "connect.timeout", "connect-timeout"),
                arguments(NODES + "proxy.host=localhost", "proxy.host", "proxy.address"),
                arguments(NODES + "proxy.port=65536", "proxy.port", "0 to 65535"),
                arguments(NODES + "proxy.port=${MISSING}", "proxy.port", "a whole number"),
                arguments(NODES + "proxy.port=tcp://" + A, "proxy.port", "a whole number"),
                arguments(PORT + "proxy.password=${MISSING}", "proxy.password", "placeholder"),
                // No machine has this address, so nothing could listen on it even without the check.
                arguments(PORT + "proxy.address=192.0.2.1", "proxy.password", "other machines"),
                arguments(PORT + "password=hunter2", "proxy.password", "The nodes have passwords"),
                arguments(PORT + "proxy.ssl.bundle=missing", "proxy.ssl.bundle", "spring.ssl.bundle"),
                arguments(PORT + "proxy.ssl.client-auth=need", "proxy.ssl.client-auth", "need TLS"),
                arguments(PORT + "proxy.request-limit=1GB", "proxy.request-limit", "Use 1 to"),
                arguments(PORT + "proxy.backlog-limit=0", "proxy.backlog-limit", "1 or more"),
                arguments(NODES + "ssl=true", "ssl", "ssl.enabled"),
                arguments(NODES + "ssl.bundle=missing", "ssl.bundle", "spring.ssl.bundle"),
                arguments(NODES + "enabled=flase", "enabled", "true or false"),
                arguments(NODES + "timeout=soon", "timeout", "500ms or 5s"),
                arguments(NODES + "timeout=0", "timeout", "1ms to 24h"),
                arguments(NODES + "staging-limit=lots", "staging-limit", "64MB"),
                arguments(NODES + "placement.type=random", "placement.type", "Use ring or modulo"),
                arguments(NODES + "placement.hash=md5", "placement.hash", "Use xxh3 or djbx33a."),
                arguments(NODES + "placement.virtual-nodes=5000001", "placement.virtual-nodes", "10 million"),
                arguments(NODES + "existing-keys=move", "existing-keys", "Use verify or ignore."),
                arguments(NODES + "admin.enabled=please", "admin.enabled", "true or false"),
                arguments(NODES + "reshard.keys-per-second=-1", "reshard.keys-per-second", "0 or more"),
                arguments(NODES + "reshard.key-size-limit=0", "reshard.key-size-limit", "1 or more"),
                arguments(NODES + "read-from=replica", "read-from", "Use primary or replica-preferred."),
                arguments(NODES + "eject-after=0", "eject-after", "1ms to 24h"),
                arguments(NODES + "sentinel.password=${MISSING}", "sentinel.password", "placeholder"),
                arguments(NODES + "sentinel.master=group", "sentinel.master", "no such setting"),
                arguments("nodes=redis-sentinel://:hunter2@" + A + "," + B, "nodes[0].url", "#group"),
                arguments(NODES + "cross-tag=warn", "cross-tag", "one node"));
    }

    @ParameterizedTest(name = "{1}: {2}")
    @MethodSource("badSettings")
    void aBadSettingStopsTheStartWithItsNameAndCureButNoPassword(String settings, String property, String words) {
        String[] properties =
                Stream.of(settings.split(" ")).map("sharding.redis."::concat).toArray(String[]::new);

        assertThat(failedStart(application().properties(properties)))
                .contains("Invalid setting sharding.redis." + property + ": ", words);
    }

    @Test
    void aMisspeltEnvironmentVariableStopsTheStart() {
        SystemEnvironmentPropertySource variables =
                new SystemEnvironmentPropertySource("test-systemEnvironment", Map.of("SHARDING_REDIS_PASWORD", SECRET));

        assertThat(failedStart(ring().initializers(
                                app -> app.getEnvironment().getPropertySources().addLast(variables))))
                .contains("Invalid setting SHARDING_REDIS_PASWORD: There is no such setting.");
    }

    @Test
    void aPasswordThatYamlTookForPartOfANameIsNotPrinted() {
        assertThat(failedStart(ring().properties(Map.of("sharding.redis.password:" + SECRET, ""))))
                .contains("Invalid setting sharding.redis.password...");
        assertThat(failedStart(ring().properties(Map.of("sharding.redis.nodes[0].redis://:" + SECRET + "@host", 6379))))
                .contains("Invalid setting sharding.redis.nodes[0].redis...");
    }

    @Test
    void aBadInheritedSettingIsReportedUnderItsOwnName() {
        assertThat(failedStart(ring().properties("spring.data.redis.timeout=0")))
                .contains("Invalid setting spring.data.redis.timeout: ");
        assertThat(failedStart(ring().properties("spring.data.redis.url=redis://:" + SECRET + "%@" + B)))
                .contains("Invalid setting spring.data.redis.url: ");
    }

    @Test
    void oneFullRedisListedWithTwoEmptyOnesStopsTheStartUnlessItsKeysAreIgnored() {
        try (RedisServers servers = RedisServers.start(3, "--requirepass", SECRET)) {
            IntStream.range(0, 100).forEach(i -> servers.get("a").direct().set("user:" + i, "here"));

            assertThat(failedStart(ring(servers)))
                    .contains("Invalid setting sharding.redis.nodes: Node \"a\"", "already holds keys")
                    .contains("raise revision", "set existing-keys to ignore");

            try (ConfigurableApplicationContext app = ring(servers)
                    .properties("sharding.redis.existing-keys=ignore")
                    .run()) {
                assertThat(app.getBean(StringRedisTemplate.class).keys("*")).hasSize(100);
            }
        }
    }

    @Test
    void nodesThatAreEditedWithoutRaisingTheRevisionStopTheStart() {
        try (RedisServers servers = RedisServers.start(3, "--requirepass", SECRET)) {
            ring(servers, "a", "b").run().close();

            assertThat(failedStart(ring(servers)))
                    .contains("Invalid setting sharding.redis.revision: ", "add \"c\"", "set revision to 2");
        }
    }

    @Test
    void aCompetingFactoryStopsTheStartEvenIfItIsPrimary() {
        assertThat(failedStart(ring().sources(OwnFactory.class)))
                .contains("its own Redis connection factory: redisConnectionFactory.", "defaultCandidate = false");
    }

    @Test
    void theLogSaysWhichOfBootsSettingsAreUsedAndWhichIgnored() {
        String log = Console.during(() -> ring().sources(OwnCustomizer.class)
                .properties(
                        "logging.level.io.shardring.spring.autoconfigure.ExistingSetupReport=info",
                        "sharding.redis.timeout=1s",
                        "spring.data.redis.timeout=2s",
                        "spring.data.redis.host=127.0.0.1",
                        "spring.data.redis.repositories.enabled=false",
                        "spring.data.redis.password=" + SECRET)
                .run()
                .close());

        assertThat(log)
                .contains("The ring takes password from spring.data.redis.password.")
                .contains("The ring ignores spring.data.redis.host, spring.data.redis.timeout, the bean useTls.")
                .contains("by a ShardringLettuceCustomizer bean.")
                .doesNotContain(SECRET);
    }

    private static SpringApplicationBuilder application() {
        return Apps.application(WebApplicationType.NONE, Apps.RedisOnly.class);
    }

    private static SpringApplicationBuilder ring() {
        return application().properties("sharding.redis.nodes=" + A);
    }

    private static SpringApplicationBuilder ring(RedisServers servers, String... names) {
        return application().properties(servers.properties(names)).properties("sharding.redis.password=" + SECRET);
    }

    /** Returns the report, after checking all output for the password. At debug level that includes the stack trace. */
    private static String failedStart(SpringApplicationBuilder application) {
        application.properties("logging.level.org.springframework.boot.diagnostics=debug");
        String output = Console.during(() ->
                assertThat(catchThrowable(() -> application.run().close())).isNotNull());
        assertThat(output).contains("APPLICATION FAILED TO START", "Action:").doesNotContain(SECRET);
        return output.substring(output.indexOf("Description:"));
    }

    static class OwnFactory {
        @Bean
        @Primary
        LettuceConnectionFactory redisConnectionFactory() {
            return new LettuceConnectionFactory("127.0.0.1", RedisServer.freePort());
        }
    }

    static class OwnCustomizer {
        @Bean
        LettuceClientConfigurationBuilderCustomizer useTls() {
            return builder -> builder.useSsl();
        }
    }
}
