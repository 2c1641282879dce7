package io.shardring.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.spring.testing.Apps;
import io.shardring.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.RedisConnectionFailureException;
import org.springframework.data.redis.core.StringRedisTemplate;

/** The server demands a client certificate and a login. Its own certificate is for 127.0.0.1 only. */
class TlsTest {
    private static final int PORT = RedisServer.freePort();
    private static final String BUNDLE = "spring.ssl.bundle.pem.ring.";

    @TempDir
    static Path directory;

    private static RedisServer server;

    @BeforeAll
    static void start() throws IOException {
        Certificates.selfSign(directory, "server");
        Certificates.selfSign(directory, "client");
        Stream<String> tls = Stream.of(
                "--tls-port", "" + PORT,
                "--tls-cert-file", file("server.pem"),
                "--tls-key-file", file("server.key"),
                "--tls-ca-cert-file", file("client.pem"));
        Stream<String> users = Stream.of("--requirepass other --user app on >secret ~* &* +@all".split(" "));
        try {
            server = RedisServer.start(Stream.concat(tls, users).toArray(String[]::new));
        } catch (AssertionError e) {
            Assumptions.assumeFalse(e.getMessage().contains("Bad directive"), "The server was built without TLS");
            throw e;
        }
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sharding.redis", "spring.data.redis"})
    void aBundleWithAClientCertificateLetsAnAclUserIn(String prefix) {
        withClientCertificate(application(prefix, "127.0.0.1")).run(app -> {
            app.getBean(StringRedisTemplate.class).opsForValue().set(prefix, "value");

            assertThat(server.direct().get(prefix)).isEqualTo("value");
            assertThat(server.direct().clientList()).containsPattern("name=ring:.* user=app ");
        });
    }

    @Test
    void withoutAClientCertificateTheNodeIsUnavailable() {
        assertUnavailable(application("sharding.redis", "127.0.0.1"), "cannot connect to rediss://");
    }

    @Test
    void aCertificateForAnotherHostIsRejected() {
        assertUnavailable(withClientCertificate(application("sharding.redis", "localhost")), "matching localhost");
    }

    private static void assertUnavailable(ApplicationContextRunner application, String reason) {
        application.run(app -> assertThatThrownBy(
                        () -> app.getBean(StringRedisTemplate.class).hasKey("key"))
                .isInstanceOf(RedisConnectionFailureException.class)
                .hasMessageContaining(reason));
    }

    private static ApplicationContextRunner application(String prefix, String host) {
        return Apps.runner(
                "sharding.redis.nodes[0].name=a",
                "sharding.redis.nodes[0].url=" + host + ":" + PORT,
                prefix + ".username=app",
                prefix + ".password=secret",
                prefix + ".ssl.bundle=ring",
                BUNDLE + "truststore.certificate=file:" + file("server.pem"));
    }

    private static ApplicationContextRunner withClientCertificate(ApplicationContextRunner application) {
        return application.withPropertyValues(
                BUNDLE + "keystore.certificate=file:" + file("client.pem"),
                BUNDLE + "keystore.private-key=file:" + file("client.key"));
    }

    private static String file(String name) {
        return directory.resolve(name).toString();
    }
}
