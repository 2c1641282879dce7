package io.shardring.failure;

import static io.shardring.failure.Rings.assertDidNotRun;
import static io.shardring.failure.Rings.awaitBlockedClient;
import static io.shardring.failure.Rings.awaitStable;
import static io.shardring.failure.Rings.connections;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.SslOptions;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.shardring.Shardring;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.Programs;
import io.shardring.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class TlsTest {
    private static Authority authority;
    private static Authority.Identity loopback;
    private static Authority.Identity elsewhere;

    @AutoClose
    private final Rig rig = new Rig();

    /** The plain port is for the test's own looks. */
    private record Secured(RedisServer server, int port) {
        NodeSettings named(String name) {
            return NodeSettings.of(url()).named(name);
        }

        String url() {
            return "rediss://127.0.0.1:" + port;
        }
    }

    @BeforeAll
    static void makeCertificates(@TempDir Path directory) throws IOException {
        try (RedisServer server = RedisServer.start()) {
            Programs.assumeAvailable(!server.direct().configGet("tls-port").isEmpty(), "the server has no TLS");
        }
        authority = new Authority(directory);
        loopback = authority.issue("loopback", "IP:127.0.0.1");
        elsewhere = authority.issue("elsewhere", "DNS:elsewhere.invalid");
    }

    private static Stream<String> configuration(int port, Authority.Identity identity, String clientCertificates) {
        return Stream.of(
                "tls-port " + port,
                "tls-cert-file " + identity.certificate(),
                "tls-key-file " + identity.key(),
                "tls-ca-cert-file " + authority.certificate(),
                "tls-auth-clients " + clientCertificates);
    }

    private Secured server(Authority.Identity identity, String clientCertificates) {
        int port = RedisServer.freePort();
        String[] options = configuration(port, identity, clientCertificates)
                .flatMap(line -> Stream.of(("--" + line).split(" ", 2)))
                .toArray(String[]::new);
        return new Secured(rig.own(RedisServer.start(options)), port);
    }

    private static SslOptions.Builder trusting() {
        return SslOptions.builder().trustManager(authority.certificate().toFile());
    }

    /** The first handshake of a JVM is slow. */
    private static ShardringSettings.Builder settings(String url, SslOptions.Builder ssl) {
        return ShardringSettings.builder()
                .node(NodeSettings.of(url).named("a"))
                .sslOptions(ssl.build())
                .connectTimeout(Duration.ofSeconds(20));
    }

    private String write(ShardringSettings.Builder settings) {
        return rig.start(settings).connect().sync().set("k", "v");
    }

    @Test
    void anAclUserOverTlsCanBlockSubscribeAndReshard() throws Throwable {
        Secured a = server(loopback, "no"), b = server(loopback, "no");
        for (Secured node : List.of(a, b)) {
            RedisCommands<String, String> operator = node.server.direct();
            operator.aclSetuser(
                    "app",
                    AclSetuserArgs.Builder.on()
                            .addPassword("hunter2")
                            .allKeys()
                            .allChannels()
                            .allCommands());
            operator.configSet("requirepass", "the default user is locked");
        }
        Shardring ring =
                rig.serving(settings(a.url(), trusting()).username("app").password("hunter2"));
        RedisCommands<String, String> redis = ring.connect().sync();
        Map<String, String> values =
                IntStream.range(0, 500).boxed().collect(Collectors.toMap(i -> "user:" + i, i -> "v".repeat(10 * i)));
        redis.mset(values);
        ring.connectPubSub(StringCodec.UTF8).sync().subscribe("news");

        ring.resharding().reshard(ReshardRequest.to(List.of(a.named("a"), b.named("b"))));
        awaitStable(ring);

        assertThat(values).allSatisfy((key, value) -> assertThat(redis.get(key)).isEqualTo(value));
        assertThat(b.server.keys()).isNotEmpty();
        assertThat(b.server.direct().pubsubChannels()).contains("news");
        RedisFuture<KeyValue<String, String>> pop = ring.connect().async().blpop(0, keyOn(ring, "b"));
        awaitBlockedClient(b.server);
        redis.rpush(keyOn(ring, "b"), "job");
        assertThat(outcome(pop).getValue()).isEqualTo("job");
        assertThat(connections(b.server))
                .isNotEmpty()
                .allSatisfy(client -> assertThat(client).contains("user=app", "laddr=127.0.0.1:" + b.port));
    }

    @Test
    void aCertificateForAnotherHostIsRefusedUnlessTheUrlRelaxesTheCheck() {
        String url = server(elsewhere, "no").url();

        assertDidNotRun("a", () -> write(settings(url, trusting()))).hasMessageContaining("subject alternative");
        assertThat(write(settings(url + "?verifyPeer=CA", trusting()))).isEqualTo("OK");
    }

    @Test
    void aCertificateFromAnUnknownAuthorityIsRefused() {
        String url = server(loopback, "no").url();

        assertDidNotRun("a", () -> write(settings(url, SslOptions.builder())))
                .hasMessageContaining("certification path");
    }

    @Test
    void aServerThatAsksForAClientCertificateServesOnlyWithOne() {
        String url = server(loopback, "yes").url();
        SslOptions.Builder identified = trusting()
                .keyManager(elsewhere.certificate().toFile(), elsewhere.key().toFile(), null);

        assertDidNotRun("a", () -> write(settings(url, trusting()))).hasMessageContaining(url);
        assertThat(write(settings(url, identified))).isEqualTo("OK");
    }

    @Test
    void aGroupUsesTlsForItsSentinelsAndItsPrimary() {
        Secured primary = server(loopback, "no");
        int port = RedisServer.freePort();
        rig.own(RedisServer.sentinel(Stream.concat(
                        configuration(port, loopback, "no"),
                        Stream.of("tls-replication yes", "sentinel monitor g 127.0.0.1 " + primary.port + " 1"))
                .toArray(String[]::new)));

        write(settings("rediss-sentinel://127.0.0.1:" + port + "#g", trusting()));

        assertThat(primary.server.keys()).containsExactly("k");
    }
}
