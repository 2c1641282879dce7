package io.shardring.spring.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.Console;
import io.shardring.testing.Programs;
import io.shardring.testing.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.URLEncoder;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.core.StringRedisTemplate;

class ConnectingTest {
    private static final String PASSWORD = "p@ss:w/rd%1";

    @Test
    void aPasswordWithReservedCharactersWorksAsAPropertyAndEncodedInAUrl() {
        try (RedisServer server = RedisServer.start("--requirepass", PASSWORD)) {
            String nodes = "sharding.redis.nodes=" + server.address();
            String url = "redis://:" + URLEncoder.encode(PASSWORD, UTF_8) + "@" + server.address();

            increment(nodes, "sharding.redis.password=" + PASSWORD);
            increment(nodes, "spring.data.redis.password=" + PASSWORD);
            increment(nodes, "spring.data.redis.url=" + url);
            increment("sharding.redis.nodes=" + url);

            assertThat(server.direct().get("counter")).isEqualTo("4");
        }
    }

    @Test
    void aRejectedPasswordIsInNeitherTheErrorNorTheLog() {
        try (RedisServer server = RedisServer.start("--requirepass", "another")) {
            String output = Console.during(() -> {
                Throwable failure = catchThrowable(() ->
                        increment("sharding.redis.nodes=" + server.address(), "sharding.redis.password=" + PASSWORD));
                assertThat(failure).isInstanceOf(DataAccessException.class);
                failure.printStackTrace();
            });

            assertThat(output).contains("WRONGPASS").doesNotContain(PASSWORD);
        }
    }

    @Test
    void theDatabaseAndClientNameReachTheServer() {
        try (RedisServer server = RedisServer.start()) {
            Apps.runner(
                            "sharding.redis.nodes=" + server.address(),
                            "spring.data.redis.database=3",
                            "spring.data.redis.client-name=shop")
                    .run(app -> {
                        app.getBean(StringRedisTemplate.class).opsForValue().set("key", "value");

                        assertThat(server.direct().clientList()).containsPattern("name=ring:\\S+:shop .* db=3 ");
                    });
        }
    }

    @Test
    void anIpv6AddressConnects() throws IOException {
        Programs.assumeAvailable(
                NetworkInterface.getByInetAddress(InetAddress.getByName("::1")) != null, "There is no IPv6 loopback");
        try (RedisServer server = RedisServer.start("--bind", "127.0.0.1", "::1")) {
            increment("sharding.redis.nodes=[::1]:" + server.port());

            assertThat(server.direct().get("counter")).isEqualTo("1");
        }
    }

    /** Netty takes any name below "localhost" for the loopback address, without asking a name server. */
    @Test
    void aHostNameWithAnUnderscoreConnects() {
        try (RedisServer server = RedisServer.start()) {
            increment("sharding.redis.nodes=redis://redis_1.localhost:" + server.port());

            assertThat(server.direct().get("counter")).isEqualTo("1");
        }
    }

    private static void increment(String... properties) {
        Apps.runner(properties)
                .run(app -> app.getBean(StringRedisTemplate.class).opsForValue().increment("counter"));
    }
}
