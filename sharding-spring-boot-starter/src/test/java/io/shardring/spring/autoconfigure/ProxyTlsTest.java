package io.shardring.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.shardring.spring.ShardringProxy;
import io.shardring.spring.testing.Apps;
import io.shardring.testing.RedisServers;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.ssl.SslBundleRegistry;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** A bundle's name is that of its own certificate, a hyphen, and that of the one which it trusts. */
class ProxyTlsTest {
    private static final String SSL = "sharding.redis.proxy.ssl.";
    private static final String BUNDLES = "spring.ssl.bundle.pem.";
    private static final RedisClient CLIENT = RedisClient.create();

    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(1);

    @TempDir
    static Path directory;

    @BeforeAll
    static void sign() throws IOException {
        Certificates.selfSign(directory, "port");
        Certificates.selfSign(directory, "client");
    }

    @AfterAll
    static void stop() {
        CLIENT.shutdown();
    }

    @Test
    void thePortSpeaksOnlyTlsAndFollowsAReloadOfItsBundle() {
        application("port-none", "none").run(app -> {
            assertThat(roundTrip(app, "none-port")).isEqualTo("value");
            assertTurnedAway(app, null);

            app.getBean(SslBundleRegistry.class)
                    .updateBundle("port-none", app.getBean(SslBundles.class).getBundle("client-port"));

            assertThat(roundTrip(app, "none-client")).isEqualTo("value");
            assertTurnedAway(app, "none-port");
        });
    }

    @Test
    void needLetsInOnlyATrustedClient() {
        application("port-client", "need").run(app -> {
            assertThat(roundTrip(app, "client-port")).isEqualTo("value");
            assertTurnedAway(app, "none-port");
            assertTurnedAway(app, "port-port");
        });
    }

    @ParameterizedTest
    @CsvSource({"none-port, none, no key store", "port-none, need, no trust store"})
    void anIncompleteBundleStopsTheStart(String bundle, String clientAuth, String words) {
        assertFails(application(bundle, clientAuth), words);
    }

    @Test
    void anUnknownProtocolStopsTheStart() {
        assertFails(
                application("port-none", "none")
                        .withPropertyValues(BUNDLES + "port-none.options.enabled-protocols=TLSv9"),
                "TLSv9");
    }

    private static void assertFails(ApplicationContextRunner application, String words) {
        application.run(app -> assertThat(app).getFailure().rootCause().hasMessageContainingAll(SSL + "bundle", words));
    }

    private static void assertTurnedAway(ApplicationContext app, @Nullable String bundle) {
        assertThatThrownBy(() -> roundTrip(app, bundle)).isInstanceOf(RedisConnectionException.class);
    }

    private static String roundTrip(ApplicationContext app, @Nullable String bundle) {
        ClientOptions.Builder options = ClientOptions.builder().autoReconnect(false);
        if (bundle != null) {
            options.sslOptions(BundleSslOptions.of(app.getBean(SslBundles.class).getBundle(bundle)));
        }
        CLIENT.setOptions(options.build());
        RedisURI uri =
                RedisURI.create("127.0.0.1", app.getBean(ShardringProxy.class).getPort());
        uri.setSsl(bundle != null);
        try (StatefulRedisConnection<String, String> connection = CLIENT.connect(uri)) {
            connection.sync().set("key", "value");
            return connection.sync().get("key");
        }
    }

    private static ApplicationContextRunner application(String bundle, String clientAuth) {
        ApplicationContextRunner runner = Apps.runner(SERVERS.properties())
                .withPropertyValues(
                        "sharding.redis.proxy.port=0", SSL + "bundle=" + bundle, SSL + "client-auth=" + clientAuth);
        for (String name : "port-none port-client port-port client-port none-port none-client".split(" ")) {
            String[] parts = name.split("-");
            if (!parts[0].equals("none")) {
                runner = runner.withPropertyValues(
                        BUNDLES + name + ".keystore.certificate=file:" + directory.resolve(parts[0] + ".pem"),
                        BUNDLES + name + ".keystore.private-key=file:" + directory.resolve(parts[0] + ".key"));
            }
            if (!parts[1].equals("none")) {
                runner = runner.withPropertyValues(
                        BUNDLES + name + ".truststore.certificate=file:" + directory.resolve(parts[1] + ".pem"));
            }
        }
        return runner;
    }
}
