package io.shardring.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import org.junit.jupiter.api.Test;

class ConnectingTest {
    private static final String PASSWORD = "hunter2@:/%+";

    private static void assertServes(ShardringSettings.Builder settings) {
        try (Shardring ring = Shardring.create(settings.build())) {
            assertThat(ring.connect().sync().set("k", "v")).isEqualTo("OK");
            assertThat(ring.status() + " " + ring.locate("k")).doesNotContain("hunter2");
        }
    }

    @Test
    void aPasswordWithUrlPunctuationWorksAsASettingAndEncodedInAUrl() {
        try (RedisServer server = RedisServer.start("--requirepass", PASSWORD)) {
            assertServes(ShardringSettings.builder().nodes(server.address()).password(PASSWORD));
            assertServes(ShardringSettings.builder()
                    .nodes("redis://:" + URLEncoder.encode(PASSWORD, UTF_8) + "@" + server.address()));
        }
    }

    @Test
    void aWrongPasswordIsReportedButNeverPrinted() {
        try (RedisServers servers = RedisServers.start(1, "--requirepass", "other");
                Shardring ring =
                        Shardring.create(servers.settings().password(PASSWORD).build())) {
            StringWriter trace = new StringWriter();
            catchThrowable(() -> ring.connect().sync().get("k")).printStackTrace(new PrintWriter(trace));

            assertThat(trace + " " + ring.status()).contains("WRONGPASS").doesNotContain("hunter2");
        }
    }

    /** A host name with an underscore needs a resolver, so {@link SettingsTest} only reads one. */
    @Test
    void anIpv6AddressConnects() {
        assumeTrue(hasIpv6Loopback(), "no IPv6 loopback");
        try (RedisServer server = RedisServer.start("--bind", "127.0.0.1", "::1")) {
            assertServes(ShardringSettings.builder().nodes("[::1]:" + server.port()));
        }
    }

    @Test
    void theDatabaseSettingHoldsForSharedAndLeasedConnections() {
        try (RedisServers servers = RedisServers.start(1);
                Shardring ring = Shardring.create(servers.settings().database(3).build())) {
            RedisCommands<String, String> redis = ring.connect().sync();
            redis.rpush("jobs", "first", "second");

            assertThat(redis.blpop(1, "jobs").getValue()).isEqualTo("first");
            assertThat(servers.get("a").info("db3")).isNotNull();
            assertThat(servers.get("a").keys()).isEmpty();
        }
    }

    private static boolean hasIpv6Loopback() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("::1"))) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }
}
