package io.shardring.spring.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.shardring.node.Node;
import io.shardring.placement.CustomPlacement;
import io.shardring.ring.RingRecord;
import io.shardring.ring.Yaml;
import io.shardring.settings.Credentials;
import io.shardring.settings.CrossTag;
import io.shardring.settings.ExistingKeys;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.ReadFrom;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.ReshardSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.testing.Apps;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SettingsBindingTest {
    private static final String A = Apps.deadAddress();
    private static final String B = Apps.deadAddress();
    private static final String NODES = "sharding.redis.nodes=" + A + "\n";

    @Test
    void nodesCanBeStringsObjectsOrAMix() throws IOException {
        ShardringSettings settings = bind(yaml("""
                sharding:
                  redis:
                    ssl:
                    nodes:
                      - %s
                      - name: b
                        url: rediss://%s
                        weight: 2
                        username: bob
                        password: own
                """.formatted(A, B)));

        assertThat(settings.nodes())
                .extracting(NodeConfig::name, node -> node.address().url(), NodeConfig::weight, NodeConfig::credentials)
                .containsExactly(
                        tuple(A, A, 1, new Credentials(null, null)),
                        tuple("b", "rediss://" + B, 2, new Credentials("bob", "own")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s,%s", " %s , %s ", "%s,%s,", "%s,,%s", "REDIS://%s/,redis://%s/0", "%s,\\\r\n  %s\r\n"})
    void aCommaSeparatedListIsReadAsPeopleTypeIt(String list) throws IOException {
        assertThat(bind(properties("sharding.redis.nodes=" + list.formatted(A, B)))
                        .nodes())
                .extracting(NodeConfig::name)
                .containsExactly(A, B);
    }

    @Test
    void valuesMayHaveAnyCaseAndStraySpaces() throws IOException {
        ShardringSettings settings = bind(properties(NODES
                + String.join(
                        " \r\n",
                        "sharding.redis.enabled=TRUE",
                        "sharding.redis.timeout=3 S",
                        "sharding.redis.connectTimeout=250ms",
                        "sharding.redis.staging_limit=2mb",
                        "sharding.redis.cross-tag=Warn",
                        "sharding.redis.placement.type=Ring",
                        "sharding.redis.placement.hash=XXH3",
                        "sharding.redis.placement.virtual-nodes=160",
                        "sharding.redis.revision=4",
                        "sharding.redis.database=2",
                        "sharding.redis.client-name=shop",
                        "")));

        assertThat(settings)
                .extracting("timeout", "connectTimeout", "stagingLimit", "crossTag")
                .containsExactly(Duration.ofSeconds(3), Duration.ofMillis(250), 2L << 20, CrossTag.WARN);
        assertThat(settings)
                .extracting("layout.scheme.virtualNodes", "revision", "database", "clientName")
                .containsExactly(160, 4, 2, "shop");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[x, y]", "'x, y'"})
    void theSettingsForAReshardReachTheRing(String lost) throws IOException {
        ShardringSettings settings = bind(properties(NODES), yaml("""
                sharding.redis:
                  existing-keys: ignore
                  reshard:
                    keys-per-second: 500
                    key-size-limit: 2MB
                    settle-tags: true
                    force: true
                    offline: true
                    lost: %s
                """.formatted(lost)));

        assertThat(settings.existingKeys()).isEqualTo(ExistingKeys.IGNORE);
        assertThat(settings.reshard())
                .isEqualTo(
                        new ReshardSettings(500, 2L << 20, true, new ReshardOverrides(true, true, Set.of("x", "y"))));
    }

    @Test
    void environmentVariablesSetNodesAndDashedNames() {
        ShardringSettings settings = bind(variables(Map.of(
                "SHARDING_REDIS_NODES_0", A,
                "SHARDING_REDIS_NODES_1_URL", B,
                "SHARDING_REDIS_NODES_1_NAME", "b",
                "SHARDING_REDIS_CONNECT_TIMEOUT", "1s",
                "SHARDING_REDIS_PLACEMENT_VIRTUAL_NODES", "7",
                "SHARDING_REDIS_CLIENTNAME", "shop")));

        assertThat(settings.nodes()).extracting(NodeConfig::name).containsExactly(A, "b");
        assertThat(settings)
                .extracting("connectTimeout", "layout.scheme.virtualNodes", "clientName")
                .containsExactly(Duration.ofSeconds(1), 7, "shop");
    }

    @Test
    void aSentinelGroupKeepsItsCommasWhereverItIsListed() throws IOException {
        String group = "redis-sentinel://" + A + "," + B + "#group";
        String plain = Apps.deadAddress();

        for (PropertySource<?> source : List.of(
                yaml("sharding.redis.nodes:\n  - " + group + "\n  - " + plain),
                yaml("sharding.redis.nodes:\n  - url: " + group + "\n  - " + plain),
                yaml("sharding.redis.nodes: [" + group + ", " + plain + "]"),
                properties("sharding.redis.nodes=" + group + ", " + plain),
                variables(Map.of("SHARDING_REDIS_NODES", group + "," + plain)),
                variables(Map.of("SHARDING_REDIS_NODES_0", group, "SHARDING_REDIS_NODES_1", plain)))) {
            List<NodeConfig> nodes = bind(source).nodes();

            assertThat(nodes).extracting(NodeConfig::name).containsExactly("group", plain);
            assertThat(nodes.get(0).address().url()).contains(A, B);
        }
    }

    @Test
    void aSentinelLoginComesFromTheNodeThenTheRingThenBoot() throws IOException {
        ShardringSettings settings = bind(
                variables(Map.of(
                        "SHARDING_REDIS_NODES_0_URL",
                        "redis-sentinel://" + A + "#a",
                        "SHARDING_REDIS_NODES_0_SENTINEL_USERNAME",
                        "alice",
                        "SHARDING_REDIS_NODES_0_SENTINEL_PASSWORD",
                        "own",
                        "SHARDING_REDIS_NODES_1_URL",
                        "redis-sentinel://" + A + "#b")),
                properties("""
                        sharding.redis.sentinel.username=ring
                        spring.data.redis.sentinel.username=unused
                        spring.data.redis.sentinel.password=boots
                        spring.data.redis.sentinel.master=unused
                        spring.data.redis.sentinel.nodes=%s
                        """.formatted(B)));

        assertThat(settings.nodes())
                .extracting(NodeConfig::sentinelCredentials)
                .containsExactly(new Credentials("alice", "own"), new Credentials("ring", "boots"));
    }

    @Test
    void replicaReadsAndEjectionAreSwitchedOnAndEjectionOffAgain() throws IOException {
        PropertySource<?> file =
                properties(NODES + "sharding.redis.read-from=replica-preferred\nsharding.redis.eject-after=30s");

        assertThat(bind(file))
                .extracting("readFrom", "ejectAfter")
                .containsExactly(ReadFrom.REPLICA_PREFERRED, Duration.ofSeconds(30));
        assertThat(bind(variables(Map.of("SHARDING_REDIS_EJECT_AFTER", "never")), file)
                        .ejectAfter())
                .isNull();
    }

    @Test
    void aVariableReplacesAFilesWholeListOfNodes() throws IOException {
        ShardringSettings settings = bind(
                variables(Map.of("SHARDING_REDIS_NODES", B)),
                yaml("sharding.redis.nodes: [{name: a, url: '" + A + "'}, {name: b, url: '" + B + "'}]"));

        assertThat(settings.nodes()).extracting(NodeConfig::name).containsExactly(B);
    }

    @Test
    void theVariablesThatKubernetesSetsForAServiceAreNotTakenForSettings() {
        ShardringSettings settings = bind(variables(Map.of(
                "SHARDING_REDIS_NODES",
                A,
                "SHARDING_REDIS_SERVICE_HOST",
                "127.0.0.1",
                "SHARDING_REDIS_A_PORT",
                "tcp://" + A,
                "SHARDING_REDIS_A_PORT_6379_TCP_ADDR",
                "127.0.0.1")));

        assertThat(settings.nodes()).extracting(NodeConfig::name).containsExactly(A);
    }

    @Test
    void theDefaultsAreThoseOfTheCore() throws IOException {
        assertThat(bind(properties(NODES)))
                .usingRecursiveComparison()
                .ignoringFields("failures", "sslOptions", "lettuce")
                .isEqualTo(ShardringSettings.builder().nodes(A).build());
    }

    @Test
    void bootsSettingsFillInWhatTheRingLeavesUnset() throws IOException {
        ShardringSettings settings = bind(properties(NODES + """
                spring.data.redis.username=app
                spring.data.redis.password=boots
                spring.data.redis.database=3
                spring.data.redis.ssl.enabled=true
                spring.data.redis.timeout=7s
                spring.data.redis.connect-timeout=1s
                spring.data.redis.client-name=shop
                """));

        assertThat(settings.nodes().get(0).credentials()).isEqualTo(new Credentials("app", "boots"));
        assertThat(settings.nodes().get(0).address().tls()).isTrue();
        assertThat(settings)
                .extracting("database", "timeout", "connectTimeout", "clientName")
                .containsExactly(3, Duration.ofSeconds(7), Duration.ofSeconds(1), "shop");
    }

    @Test
    void bootsUrlGivesItsCredentialsDatabaseAndTlsButNotItsAddress() throws IOException {
        ShardringSettings settings = bind(properties(NODES + "spring.data.redis.password=unused\n"
                + "spring.data.redis.url=rediss://app:p%40ss%3Aw%2Fr%25d+@" + B + "/5"));

        assertThat(settings.nodes()).singleElement().satisfies(node -> {
            assertThat(node.address().url()).isEqualTo("rediss://" + A);
            assertThat(node.credentials()).isEqualTo(new Credentials("app", "p@ss:w/r%d+"));
        });
        assertThat(settings.database()).isEqualTo(5);
    }

    @Test
    void theRingsOwnSettingsWinEvenWhenEmptyOrZero() throws IOException {
        ShardringSettings settings = bind(properties(NODES + """
                spring.data.redis.password=boots
                spring.data.redis.database=3
                spring.data.redis.ssl.enabled=true
                sharding.redis.password=
                sharding.redis.database=0
                sharding.redis.ssl.enabled=false
                """));

        assertThat(settings.nodes().get(0).credentials().password()).isNull();
        assertThat(settings.nodes().get(0).address().tls()).isFalse();
        assertThat(settings.database()).isZero();
    }

    @Test
    void everyPropertyHasADescriptionForTheIde() throws IOException {
        JsonNode metadata = JsonMapper.shared()
                .readTree(
                        new ClassPathResource("META-INF/spring-configuration-metadata.json").getContentAsString(UTF_8));

        assertThat(metadata.get("properties").values())
                .allSatisfy(property ->
                        assertThat(property.path("description").asString()).isNotBlank())
                .extracting(property -> property.get("name").asString())
                .contains(
                        "sharding.redis.nodes",
                        "sharding.redis.admin.enabled",
                        "sharding.redis.reshard.lost",
                        "sharding.redis.ssl.bundle",
                        "sharding.redis.read-from",
                        "sharding.redis.eject-after",
                        "sharding.redis.sentinel.username",
                        "sharding.redis.sentinel.password",
                        "sharding.redis.placement.virtual-nodes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: Slots, hash: CODIS}                   | slots: '0-511, 900,' | slots: [512-899, 901-1023] | slots (hash codis)
            {type: range}                                | range: 7             | range: 8-                  | range (hash numeric-id)
            {type: twemproxy, hash-tag: '::', hash: FNV1A-32} | weight: 3       | name: it's                 | twemproxy (hash fnv1a_32, distribution ketama, hash-tag ::)
            {type: jedis, labels: jedis-2.9, hashTag: '{}'} | weight: 0         | name: b                    | jedis (hash murmur64a, labels jedis-2.9, hash-tag {})
            {type: modulo, hash: java_hashcode}          | name: z              | name: a                    | modulo (hash java-hashcode)
            """)
    void everyPlacementBindsAndItsPrintedYamlGivesTheSameLayout(
            String placement, String first, String second, String scheme) throws IOException {
        ShardringSettings settings =
                bind(yaml("sharding.redis:\n  placement: %s\n  nodes:\n  - url: %s\n    %s\n  - url: %s\n    %s"
                        .formatted(placement, A.replace("127.0.0.1", "LocalHost"), first, B, second)));

        assertThat(settings.layout().scheme()).hasToString(scheme);
        assertThat(bind(yaml(Yaml.of(RingRecord.proposal(settings)))).layout()).isEqualTo(settings.layout());
    }

    @Test
    void aHashTagThatYamlReadsAsAnEmptyMapIsNotTakenForNone() throws IOException {
        PropertySource<?> unquoted =
                yaml("sharding.redis:\n  nodes: " + A + "\n  placement:\n    type: twemproxy\n    hash-tag: {}");

        assertThatThrownBy(() -> bind(unquoted)).hasStackTraceContaining("put it in quotes");
    }

    @Test
    void aCustomPlacementBeanIsUsed() {
        CustomPlacement custom = new CustomPlacement() {
            @Override
            public String name() {
                return "last";
            }

            @Override
            public Function<byte[], String> over(List<Node> nodes) {
                return key -> nodes.get(nodes.size() - 1).name();
            }
        };

        Apps.runner()
                .withBean(CustomPlacement.class, () -> custom)
                .withPropertyValues("sharding.redis.nodes=" + B + "," + A)
                .run(app -> assertThat(app.getBean(ShardringConnectionFactory.class)
                                .getShardring()
                                .locate("any")
                                .node())
                        .isEqualTo(A));
    }

    /** The settings that the ring runs on, given sources in falling precedence. */
    private static ShardringSettings bind(PropertySource<?>... sources) {
        AtomicReference<ShardringSettings> settings = new AtomicReference<>();
        Apps.runner()
                .withInitializer(
                        app -> List.of(sources).forEach(app.getEnvironment().getPropertySources()::addLast))
                .run(app -> settings.set(app.getBean(ShardringConnectionFactory.class)
                        .getShardring()
                        .settings()));
        return settings.get();
    }

    private static PropertySource<?> yaml(String text) throws IOException {
        return new YamlPropertySourceLoader()
                .load("yaml", new ByteArrayResource(text.getBytes(UTF_8)))
                .get(0);
    }

    private static PropertySource<?> properties(String text) throws IOException {
        return new PropertiesPropertySourceLoader()
                .load("file", new ByteArrayResource(text.getBytes(UTF_8)))
                .get(0);
    }

    private static MapPropertySource variables(Map<String, Object> variables) {
        return new SystemEnvironmentPropertySource("test-systemEnvironment", variables);
    }
}
