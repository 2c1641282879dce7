package io.shardring.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.testing.Apps;
import io.shardring.spring.testing.SecondRedis;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.data.redis.RedisConnectionFailureException;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.ReactiveRedisTemplate;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;

class ShardringAutoConfigurationTest {
    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(3);

    @Test
    void allOfBootsTemplatesUseTheRing() {
        Apps.runner(SERVERS.properties()).run(app -> {
            ShardringConnectionFactory ring = app.getBean(ShardringConnectionFactory.class);

            assertThat(app).hasSingleBean(RedisConnectionFactory.class);
            assertThat(app.getBean("redisConnectionFactory")).isSameAs(ring);
            assertThat(app.getBeansOfType(RedisTemplate.class).values())
                    .extracting(RedisTemplate::getConnectionFactory)
                    .containsExactly(ring, ring);
            assertThat(app.getBeansOfType(ReactiveRedisTemplate.class).values())
                    .extracting(ReactiveRedisTemplate::getConnectionFactory)
                    .containsExactly(ring, ring);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "sharding.redis.nodes=",
                "sharding.redis.timeout=1s",
                "sharding.redis.enabled=False sharding.redis.nodes=malformed:: sharding.redis.misspelt=1"
            })
    void withNoNodesOrSwitchedOffBootsOwnFactoryApplies(String properties) {
        int port = RedisServer.freePort();
        Apps.runner("spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + port)
                .withPropertyValues(properties.split(" "))
                .run(app -> {
                    assertThat(app).doesNotHaveBean(ShardringConnectionFactory.class);
                    assertThat(app.getBean(LettuceConnectionFactory.class).getPort())
                            .isEqualTo(port);
                });
    }

    @Test
    void theApplicationStartsWithNoNodeReachableAndCallsNameTheNode() {
        String address = Apps.deadAddress();
        Apps.runner("sharding.redis.nodes=" + address).run(app -> {
            StringRedisTemplate redis = app.getBean(StringRedisTemplate.class);

            assertThatThrownBy(() -> redis.opsForValue().get("key"))
                    .isInstanceOf(RedisConnectionFailureException.class)
                    .hasMessageContaining(address);
        });
    }

    @Test
    void aSecondPlainRedisLivesBesideTheRing() {
        try (RedisServer plain = RedisServer.start()) {
            Apps.runner(SERVERS.properties())
                    .withPropertyValues("plain.port=" + plain.port())
                    .withUserConfiguration(SecondRedis.class)
                    .run(app -> {
                        app.getBean("stringRedisTemplate", StringRedisTemplate.class)
                                .opsForValue()
                                .set("sharded", "1");
                        app.getBean("plainTemplate", StringRedisTemplate.class)
                                .opsForValue()
                                .set("plain", "1");
                    });

            assertThat(plain.keys()).containsExactly("plain");
            assertThat(SERVERS.holders("sharded")).hasSize(1);
            assertThat(SERVERS.holders("plain")).isEmpty();
        }
    }

    @Test
    void aServiceConnectionReplacesTheNodesWithTheirCredentialsAndDatabase() {
        try (RedisServer container = RedisServer.start("--requirepass", "its-own")) {
            Apps.runner(SERVERS.properties())
                    .withPropertyValues(
                            "sharding.redis.username=production",
                            "sharding.redis.password=production",
                            "sharding.redis.database=4",
                            "sharding.redis.ssl.enabled=true")
                    .withBean(DataRedisConnectionDetails.class, () -> new Container(container.port(), "its-own"))
                    .run(app ->
                            app.getBean(StringRedisTemplate.class).opsForValue().set("in-a-test", "1"));

            assertThat(container.keys()).containsExactly("in-a-test");
            assertThat(SERVERS.holders("in-a-test")).isEmpty();
        }
    }

    @Test
    void aContainerThatKeepsItsDataIsNotTrippedByItsRecordOrByAChangedRevision() {
        try (RedisServer container = RedisServer.start("--requirepass", "its-own")) {
            Apps.runner("sharding.redis.nodes=" + container.address(), "sharding.redis.password=its-own")
                    .run(app ->
                            app.getBean(StringRedisTemplate.class).opsForValue().increment("starts"));
            for (String change : List.of("revision=3", "placement.virtual-nodes=7", "revision=4")) {
                Apps.runner(SERVERS.properties())
                        .withPropertyValues("sharding.redis." + change, "sharding.redis.reshard.lost=b")
                        .withBean(DataRedisConnectionDetails.class, () -> new Container(container.port(), "its-own"))
                        .run(app -> {
                            app.getBean(StringRedisTemplate.class).opsForValue().increment("starts");
                            assertThat(app.getBean(ShardringConnectionFactory.class)
                                            .getShardring()
                                            .status()
                                            .reshard())
                                    .isNull();
                        });
            }

            assertThat(container.direct().get("starts")).isEqualTo("4");
        }
    }

    @Test
    void aServiceConnectionToAClusterStopsTheStart() {
        DataRedisConnectionDetails cluster = new DataRedisConnectionDetails() {
            @Override
            public Cluster getCluster() {
                return () -> List.of(new Node("127.0.0.1", RedisServer.freePort()));
            }
        };

        Apps.runner(SERVERS.properties())
                .withBean(DataRedisConnectionDetails.class, () -> cluster)
                .run(app -> assertThat(app).getFailure().rootCause().hasMessageContaining("one plain server"));
    }
}
