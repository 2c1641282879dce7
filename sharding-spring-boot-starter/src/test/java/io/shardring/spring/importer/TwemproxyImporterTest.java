package io.shardring.spring.importer;

import static io.shardring.spring.importer.Texts.input;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.spring.importer.TwemproxyImporter.Use;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TwemproxyImporterTest {
    private static final String POOL = """
            alpha:
              listen: 127.0.0.1:22121
              redis: true
              hash: murmur
              distribution: modula
              hash_tag: "{}"
              redis_auth: 0077
              redis_db: 3
              timeout: 400
              backlog: 1024
              auto_eject_hosts: true
              server_failure_limit: 1
              hashtag: "[]"
              servers:
                - 10.0.0.1:6379:2 no
                - Cache-B:6380:1
                - Cache-C:11211:1
                - ::1:6381:1
            """;

    private static Imported read(String text) {
        return TwemproxyImporter.read(input(text), null, Use.APPLICATION).settings();
    }

    @Test
    void namesEachNodeAsTwemproxyHashesIt() {
        assertThat(read(POOL).yaml()).isEqualTo("""
                sharding:
                  redis:
                    revision: 1
                    timeout: 400ms
                    connect-timeout: 400ms
                    password: ${REDIS_PASSWORD}
                    placement:
                      type: twemproxy
                      hash: murmur
                      distribution: modula
                      hash-tag: '{}'
                    nodes:
                      - name: '::1:6381'
                        url: '[::1]:6381'
                      - name: 'Cache-B:6380'
                        url: 'cache-b:6380'
                      - name: 'Cache-C'
                        url: 'cache-c:11211'
                      - name: 'no'
                        url: '10.0.0.1:6379'
                        weight: 2
                """);
    }

    @Test
    void namesEverySettingThatDoesNotCarryOver() {
        assertThat(read(POOL).notes())
                .noneMatch(note -> note.contains("0077"))
                .filteredOn(note -> note.contains("does not carry over"))
                .map(note -> note.substring(0, note.indexOf(' ')))
                .containsExactlyInAnyOrder(
                        "redis_db", "listen", "backlog", "auto_eject_hosts", "server_failure_limit", "hashtag");
    }

    @Test
    void keepsTheDatabaseOfAPoolWithNoPassword() {
        assertThat(read(POOL.replace("redis_auth: 0077", "")).yaml()).contains("database: 3");
    }

    @Test
    void givesAProgramThePasswordAndTheListenAddress() {
        TwemproxyImporter.Pool pool = TwemproxyImporter.read(input(POOL), "alpha", Use.APPLICATION);

        assertThat(pool.listen()).isEqualTo("127.0.0.1:22121");
        assertThat(pool.settings().properties())
                .containsEntry("sharding.redis.password", "0077")
                .containsEntry("sharding.redis.placement.hash-tag", "{}")
                .containsEntry("sharding.redis.nodes[3].name", "no")
                .containsEntry("sharding.redis.nodes[3].weight", "2");
    }

    @Test
    void readsTheFileHoweverItWasSaved() {
        String expected = read(POOL).yaml();

        assertThat(Texts.savedForms(POOL))
                .map(form -> TwemproxyImporter.read(form, null, Use.APPLICATION)
                        .settings()
                        .yaml())
                .containsOnly(expected);
        assertThat(read(POOL.replace("\"{}\"", "{}").replace("hash: murmur", "Hash:\tMURMUR"))
                        .yaml())
                .isEqualTo(expected);
    }

    @Test
    void picksTheOnlyRedisPoolAndAsksWhichOfSeveral() {
        String memcached = "pages:\n  servers:\n    - 10.0.0.9:11211:1\n";
        String second = "beta:\n  redis: true\n  servers:\n    - 10.0.0.8:6379:1\n";

        assertThat(read(memcached + POOL).notes()).contains("Only the pool alpha was imported, not pages.");
        assertThatThrownBy(() -> read(POOL + second)).hasMessageContainingAll("alpha, beta", "--pool");
        assertThatThrownBy(() -> TwemproxyImporter.read(input(POOL + second), "gamma", Use.APPLICATION))
                .hasMessageContaining("alpha, beta");
        assertThat(TwemproxyImporter.read(input(POOL + second), "beta", Use.APPLICATION)
                        .settings()
                        .yaml())
                .contains("10.0.0.8", "fnv1a_64", "ketama")
                .doesNotContain("10.0.0.1", "password", "hash-tag");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            modula           | random            | no fixed server
            redis: true      | redis: false      | memcached
            hash: murmur     | hash:             | hash has no value
            murmur           | sha1              | fnv1a_64 or
            Cache-B:6380:1   | /run/r.sock:4     | "HOST:PORT:4 /run/r.sock:"
            Cache-B:6380:1   | Cache-B           | Server 2 is not written
            Cache-B:6380:1   | Cache-B:6380:0    | weight
            Cache-B:6380:1   | Cache-B:6380:1 no | Two nodes are named
            timeout: 400     | timeout: 4s       | timeout must be
            "{}"             | "{"               | two ASCII characters
            redis_auth: 0077 | redis_auth:0077   | Line 8, or the one before
            redis_auth: 0077 | redis_auth: *0077 | Line 7
            redis_db: 3      | redis_auth: 00778 | Line 8 repeats
            """)
    void refusesWhatWouldLoseKeysAndNeverShowsThePassword(String good, String bad, String cause) {
        assertThatThrownBy(() -> read(POOL.replace(good, bad)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("0077");
    }

    @Test
    void refusesWhatIsNoConfiguration() {
        assertThatThrownBy(() -> read("")).hasMessageContaining("not a nutcracker.yml");
        assertThatThrownBy(() -> read("#".repeat(Input.MAX_CHARACTERS + 1))).hasMessageContaining("4 MB");
        assertThatThrownBy(() -> TwemproxyImporter.read(input(new byte[] {'a', (byte) 0x8b}), null, Use.APPLICATION))
                .hasMessageContaining("UTF-8");
    }
}
