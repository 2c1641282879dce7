package io.shardring.spring.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.testing.RedisServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifyCommandTest {
    private static final int KEYS = 400;
    private static final String PASSWORD = "--spring.data.redis.password=s3cret";

    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(2, "--requirepass", "s3cret");

    private static final String NODES =
            SERVERS.get("a").address() + "," + SERVERS.get("b").address();

    @TempDir
    Path folder;

    @BeforeAll
    static void writeByIdModuloTwo() {
        for (int id = 0; id < KEYS; id++) {
            SERVERS.all().get(id % 2).direct().set("user:" + id, "x");
        }
    }

    @Test
    void printsSettingsThatFitMisplacedKeysAndThenAcceptsThem() {
        Run wrong = Run.of("verify", "--sharding.redis.nodes", NODES, PASSWORD);

        assertThat(wrong.code()).isEqualTo(1);
        assertThat(wrong.out()).contains("of 400 keys are not", "numeric-id").doesNotContain("s3cret");
        assertThat(wrong.err()).contains("Scanned ");

        Run right = Run.piped(wrong.out().split("(?m)^# .*$")[1], "verify", "-", PASSWORD);

        assertThat(right.code()).isZero();
        assertThat(right.out()).contains("All 400 keys");
        assertThat(SERVERS.all()).allMatch(server -> server.direct().dbsize() == KEYS / 2);
    }

    @Test
    void readsFilesWithTheirProfilesAndPlaceholders() throws IOException {
        Path file = folder.resolve("app.yml");
        Files.writeString(file, "sharding.redis:\r\n  nodes: " + NODES + "\r\n  password: ${secret.redis}\r\n", UTF_16);
        Files.writeString(folder.resolve("app-prod.yml"), "sharding.redis.placement: {type: modulo, hash: numeric-id}");
        Path secrets = Files.writeString(folder.resolve("SECRETS.PROPERTIES"), "secret.redis=s3cret");

        assertThat(Run.of("verify", file.toString()).err()).contains("sharding.redis.password", "not resolved");
        assertThat(Run.of("verify", file.toString(), secrets.toString()).code()).isEqualTo(1);
        assertThat(Run.of("verify", file.toString(), secrets.toString(), "--spring.profiles.active=prod")
                        .code())
                .isZero();
    }

    @Test
    void doesNotPassAScanThatMissedANode() {
        Run refused = Run.of("verify", "--sharding.redis.nodes=" + NODES, "--sharding.redis.password=wrong-one");

        assertThat(refused.code()).isEqualTo(3);
        assertThat(refused.out()).contains("could not be scanned").doesNotContain("wrong-one");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sharding.redis.timeout: soon          | Invalid setting sharding.redis.timeout
            sharding.redis.placement.typ: modulo  | placement.typ
            sharding.redis.placement.type: codis  | Invalid setting sharding.redis.placement.type
            sharding.redis.ssl.bundle: none       | No SSL bundle
            sharding.redis.password: *s3cret      | Line 2
            spring.config.import: file:absent.yml | absent.yml
            """)
    void refusesBadSettingsAsTheStarterDoes(String line, String cause) {
        Run run = Run.piped("sharding.redis.nodes: " + NODES + "\n" + line, "verify", "-");

        assertThat(run.code()).isEqualTo(2);
        assertThat(run.err()).contains(cause).doesNotContain("s3cret");
    }

    @Test
    void saysThatAnEmptyDatabaseProvesNothing() {
        Run run = Run.of("verify", "--sharding.redis.nodes", NODES, "--sharding.redis.database=5", PASSWORD);

        assertThat(run.out()).contains("database 5", "any layout passes");
    }

    @Test
    void needsNodes() {
        assertThat(Run.of("verify").err()).contains("No nodes are set");
        assertThat(Run.of("verify", "absent.yml").err()).contains("absent.yml: There is no such file");
    }
}
