package io.shardring.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Building settings dials nothing. */
class SettingsTest {
    private static ShardringSettings.Builder nodes(String... urls) {
        return ShardringSettings.builder().nodes(urls);
    }

    private static InvalidSettingsException failureOf(ShardringSettings.Builder settings) {
        InvalidSettingsException failure = catchThrowableOfType(InvalidSettingsException.class, settings::build);
        assertThat(failure).as("the failure").isNotNull().hasNoCause();
        assertThat(failure.cure()).isNotBlank();
        return failure;
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            cache.example,                           cache.example:6379,   false
            '  Cache.Example:7000 ',                 cache.example:7000,   false
            redis_1.example:7000,                    redis_1.example:7000, false
            [2001:DB8::1]:7000,                      [2001:db8::1]:7000,   false
            redis://cache.example/,                  cache.example:6379,   false
            REDIS://cache.example:7000/0,            cache.example:7000,   false
            rediss://ann:pw@cache.example:7000?db=0, cache.example:7000,   true
            """)
    void addressesAreReadAsPeopleTypeThem(String url, String name, boolean tls) {
        NodeConfig node = nodes(url).build().nodes().get(0);

        assertThat(node.name()).isEqualTo(name);
        assertThat(node.address().tls()).isEqualTo(tls);
    }

    @Test
    void aListMayHaveSpacesLineBreaksAndATrailingComma() {
        assertThat(nodes("a.example:1, b.example:2,\n c.example:3, ").build().nodes())
                .map(NodeConfig::name)
                .containsExactly("a.example:1", "b.example:2", "c.example:3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.example:",
                "a.example:0",
                "a.example:65536",
                "a.example:63 79",
                ":7000",
                "2001:db8::1",
                "[2001:db8::1",
                "a.example:1 b.example:2",
                "a.example:1;b.example:2",
                "${REDIS_HOST}:7000",
                "\"a.example:7000\"",
                "http://:hunter2@a.example",
                "hunter2@a.example",
                "ann:hunter2@a.example:7000",
                "redis://ann:hunter2",
                "redis://:hunter2%@a.example",
                "redis://:hunter2,x@a.example",
                "redis://:hunter2@a.example/3",
                "redis://:hunter2@",
                "redis://a.example?password=hunter2",
                "redis:/:hunter2@a.example"
            })
    void aMalformedAddressNamesItsPropertyAndNeverThePassword(String url) {
        InvalidSettingsException failure = failureOf(nodes("fine.example", url));

        assertThat(failure.property()).isEqualTo("nodes[1].url");
        assertThat(failure).hasMessageNotContaining("hunter2");
    }

    static Stream<Arguments> badSettings() {
        NodeSettings node = NodeSettings.of("a.example");
        return Stream.of(
                Arguments.of("nodes", nodes(" , ")),
                Arguments.of(
                        "nodes",
                        nodes(IntStream.rangeClosed(1, 1025)
                                .mapToObj(port -> "a.example:" + port)
                                .toArray(String[]::new))),
                Arguments.of("nodes[1].url", nodes("a.example", "redis://:hunter2@A.example:6379")),
                Arguments.of("nodes[1].url", nodes("localhost:7000", "127.0.0.1:7000")),
                Arguments.of("nodes[1].name", nodes("b.example").node(node.named("b.example:6379"))),
                Arguments.of("nodes[0].name", nodes().node(node.named("${NAME}"))),
                Arguments.of("nodes[0].weight", nodes().node(node.weighted(0))),
                Arguments.of("placement.virtual-nodes", nodes().node(node.weighted(10_001))),
                Arguments.of("placement.virtual-nodes", nodes("b.example").node(node.weighted(Integer.MAX_VALUE))),
                Arguments.of("placement.virtual-nodes", nodes("a.example").virtualNodes(0)),
                Arguments.of("database", nodes("a.example").database(-1)),
                Arguments.of("revision", nodes("a.example").revision(0)),
                Arguments.of("timeout", nodes("a.example").timeout(Duration.ZERO)),
                Arguments.of("connect-timeout", nodes("a.example").connectTimeout(Duration.ofSeconds(-1))),
                Arguments.of("staging-limit", nodes("a.example").stagingLimit(0)),
                Arguments.of("client-name", nodes("a.example").clientName("my app")),
                Arguments.of("cross-tag", nodes("a.example", "b.example").crossTag(CrossTag.WARN)));
    }

    @ParameterizedTest
    @MethodSource("badSettings")
    void aSettingThatCannotWorkIsNamed(String property, ShardringSettings.Builder settings) {
        InvalidSettingsException failure = failureOf(settings.password("hunter2"));

        assertThat(failure.property()).isEqualTo(property);
        assertThat(failure).hasMessageNotContaining("hunter2");
    }

    @Test
    void aNodesOwnPasswordBeatsItsUrlsWhichBeatsTheRings() {
        NodeSettings own = NodeSettings.of("redis://:hunter2-url@c.example").authenticated(null, "hunter2-own");

        List<NodeConfig> nodes = nodes("a.example", "redis://:hunter2-url@b.example")
                .node(own)
                .password("hunter2-ring")
                .build()
                .nodes();

        assertThat(nodes)
                .map(node -> node.credentials().password())
                .containsExactly("hunter2-ring", "hunter2-url", "hunter2-own");
        assertThat(nodes + " " + own).doesNotContain("hunter2");
    }
}
