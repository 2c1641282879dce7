package io.shardring.failure;

import static io.shardring.failure.Rings.awaitBlockedClient;
import static io.shardring.failure.Rings.keyOn;
import static io.shardring.failure.Rings.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.shardring.Shardring;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ProxySettings;
import io.shardring.settings.ReadFrom;
import io.shardring.settings.ShardringSettings;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.SentinelGroup;
import io.shardring.testing.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Redis protocol port in front of nodes that fail, have replicas or need passwords. */
class PortFailureTest {
    private static final ProxySettings ANY_PORT = ProxySettings.onPort(0);

    @AutoClose
    private final Rig rig = new Rig();

    private Wire connect(int port) {
        return rig.own(new Wire(port));
    }

    /** The timeout is too long to end any call, so nobody gets on by waiting it out. */
    @Test
    void aFrozenOrDeadNodeCostsOnlyItsOwnKeys() {
        RedisServers servers = rig.servers(2);
        Shardring ring = rig.serving(servers.settings().timeout(Duration.ofMinutes(2)));
        int port = ring.openProxy(ANY_PORT).port();
        String onA = keyOn(ring, "a"), onB = keyOn(ring, "b");

        servers.get("a").freeze();
        Wire stuck = connect(port).write(Wire.encode("INCR", onA).repeat(2000) + Wire.encode("GET", onB));
        Wire other = connect(port).speaking(3);
        assertThat(other.call("PING")).isEqualTo("+PONG\r\n");
        assertThat(other.call("INCR", onB)).isEqualTo(":1\r\n");

        servers.get("a").kill();
        assertThat(Stream.generate(stuck::next).limit(2000)).allMatch(reply -> reply.startsWith("-ERR Node \"a\""));
        assertThat(stuck.next()).isEqualTo(Wire.bulk("1"));
        assertThat(connect(port).speaking(3).call("MGET", onA, onB))
                .startsWith("-ERR ")
                .contains("\"a\"");

        servers.get("a").restart();
        patiently().until(() -> stuck.call("GET", onA), "$-1\r\n"::equals);
    }

    @Test
    void version2ReadsFromAReplicaAndFollowsAFailover() {
        SentinelGroup group = rig.own(SentinelGroup.start("g", 1, 1));
        RedisServer primary = group.members().get(0), replica = group.members().get(1);
        Shardring ring =
                rig.serving(ShardringSettings.builder().nodes(group.url()).readFrom(ReadFrom.REPLICA_PREFERRED));
        int port = ring.openProxy(ANY_PORT).port();
        Wire two = connect(port), three = connect(port).speaking(3), subscriber = connect(port);
        replica.direct().configSet("replica-read-only", "no");
        replica.direct().hset("h", "on", "replica");
        subscriber.call("SUBSCRIBE", "news");

        patiently().until(() -> two.call("HGETALL", "h"), Wire.encode("on", "replica")::equals);
        assertThat(three.call("HGETALL", "h")).startsWith("%1\r\n");
        assertThat(two.call("MGET", "x", "y")).isEqualTo("*2\r\n$-1\r\n$-1\r\n");

        Wire blocked = connect(port).send("BLPOP", "q", "0");
        awaitBlockedClient(primary);
        primary.kill();

        assertThat(blocked.next()).startsWith("-ERR Node \"g\"").contains("outcome unknown");
        patiently().until(() -> two.call("ZINCRBY", "z", "0", "m"), Wire.bulk("0")::equals);
        patiently().until(() -> three.call("PUBLISH", "news", "back"), ":1\r\n"::equals);
        assertThat(subscriber.next()).isEqualTo(Wire.encode("message", "news", "back"));
    }

    @Test
    void nodesWithPasswordsNeedOneOnThePortAndNeitherIsShown(@TempDir Path directory) throws IOException {
        LogLines log = rig.own(new LogLines());
        RedisServers servers = rig.servers(1, "--requirepass", "node-secret");
        Shardring ring = rig.serving(servers.settings().password("node-secret"));
        assertThatThrownBy(() -> ring.openProxy(ANY_PORT))
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContaining("proxy.password");

        Authority authority = new Authority(directory);
        Authority.Identity identity = authority.issue("port", "IP:127.0.0.1");
        SslContext server = SslContextBuilder.forServer(
                        identity.certificate().toFile(), identity.key().toFile())
                .build();
        int port = ring.openProxy(new ProxySettings(
                        0, null, "port-secret", () -> server.newEngine(ByteBufAllocator.DEFAULT), 10, 1 << 20, 1 << 22))
                .port();
        Wire client = rig.own(new Wire(trusting(authority), port));

        assertThat(connect(port).send("AUTH", "port-secret").rest()).isEmpty();
        assertThat(client.call("AUTH", "node-secret")).startsWith("-WRONGPASS");
        assertThat(client.call("AUTH", "port-secret")).isEqualTo("+OK\r\n");
        String value = "v".repeat(500_000);
        assertThat(client.call("SET", "k", value)).isEqualTo("+OK\r\n");
        assertThat(client.call("GET", "k")).isEqualTo(Wire.bulk(value));
        client.write(
                "CONFIG GET requirepass\r\nINFO everything\r\nCLIENT LIST\r\nMULTI\r\nAUTH port-secret\r\nEXEC\r\n");
        assertThat(client.write("AUTH \"port-secret\r\n").rest())
                .hasSize(7)
                .asString()
                .doesNotContain("secret");
        ring.close();
        assertThat(log.all().toString()).doesNotContain("secret", "706f72742d736563726574", "SEVERE");
    }

    private static SocketFactory trusting(Authority authority) throws IOException {
        SslContext context = SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(authority.certificate().toFile())
                .build();
        return ((JdkSslContext) context).context().getSocketFactory();
    }
}
