package io.shardring.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.KillArgs;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.shardring.spring.NodeCredentials;
import io.shardring.spring.ShardringLettuceCustomizer;
import io.shardring.spring.testing.Apps;
import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

class LettuceBeansTest {

    @Test
    void aProviderBeanServesEveryNodeAndIsAskedAgainAtEachLogin() {
        AtomicReference<String> password = new AtomicReference<>("first");
        try (RedisServers servers = RedisServers.start(2, "--requirepass", "first")) {
            Apps.runner(servers.properties())
                    .withBean(RedisCredentialsProvider.class, () -> provider(password::get))
                    .run(app -> {
                        assertThat(reachesEveryNode(app)).isTrue();

                        password.set("second");
                        for (RedisServer server : servers.all()) {
                            server.direct().configSet("requirepass", "second");
                            assertThat(server.direct().clientKill(KillArgs.Builder.typeNormal()))
                                    .isPositive();
                        }

                        await().ignoreExceptions().until(() -> reachesEveryNode(app));
                    });
        }
    }

    @Test
    void nodeCredentialsGiveOneNodeAProviderAndLeaveAnotherItsPassword() {
        try (RedisServers servers = RedisServers.start(2, "--requirepass", "fixed")) {
            servers.get("b").direct().configSet("requirepass", "provided");
            RedisCredentialsProvider forB = provider(() -> "provided");

            Apps.runner(servers.properties())
                    .withPropertyValues("sharding.redis.password=fixed")
                    .withBean(RedisCredentialsProvider.class, () -> forB)
                    .withBean(NodeCredentials.class, () -> node -> node.equals("b") ? forB : null)
                    .run(app -> assertThat(reachesEveryNode(app)).isTrue());
        }
    }

    @Test
    void twoProviderBeansStopTheStart() {
        Apps.runner("sharding.redis.nodes=" + Apps.deadAddress())
                .withBean("one", RedisCredentialsProvider.class, () -> provider(() -> "one"))
                .withBean("two", RedisCredentialsProvider.class, () -> provider(() -> "two"))
                .run(app -> assertThat(app).getFailure().rootCause().hasMessageContaining("NodeCredentials"));
    }

    @Test
    void aServiceConnectionKeepsItsOwnLoginBesideAProviderBean() {
        try (RedisServer server = RedisServer.start("--requirepass", "container")) {
            DataRedisConnectionDetails service = new DataRedisConnectionDetails() {
                @Override
                public Standalone getStandalone() {
                    return Standalone.of("127.0.0.1", server.port());
                }

                @Override
                public String getPassword() {
                    return "container";
                }
            };

            Apps.runner("sharding.redis.nodes=" + Apps.deadAddress())
                    .withBean(DataRedisConnectionDetails.class, () -> service)
                    .withBean(RedisCredentialsProvider.class, () -> provider(() -> "production"))
                    .run(app -> assertThat(reachesEveryNode(app)).isTrue());
        }
    }

    @Test
    void everyCustomizerShapesTheConnections() {
        AtomicInteger channels = new AtomicInteger();
        ShardringLettuceCustomizer resp2 = new ShardringLettuceCustomizer() {
            @Override
            public void customizeOptions(ClientOptions.Builder options) {
                options.protocolVersion(ProtocolVersion.RESP2);
            }
        };
        ShardringLettuceCustomizer counting = new ShardringLettuceCustomizer() {
            @Override
            public void customizeResources(ClientResources.Builder resources) {
                resources.nettyCustomizer(new NettyCustomizer() {
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        channels.incrementAndGet();
                    }
                });
            }
        };
        try (RedisServers servers = RedisServers.start(1)) {
            servers.get("a").direct().configResetstat();
            Apps.runner(servers.properties())
                    .withBean("resp2", ShardringLettuceCustomizer.class, () -> resp2)
                    .withBean("counting", ShardringLettuceCustomizer.class, () -> counting)
                    .run(app -> {
                        assertThat(reachesEveryNode(app)).isTrue();
                        assertThat(servers.get("a").info("cmdstat_hello")).isNull();
                        assertThat(channels).hasPositiveValue();
                    });
        }
    }

    private static RedisCredentialsProvider provider(Supplier<String> password) {
        return RedisCredentialsProvider.from(() -> RedisCredentials.just("default", password.get()));
    }

    private static boolean reachesEveryNode(ApplicationContext app) {
        return app.getBean(StringRedisTemplate.class).keys("*").isEmpty();
    }
}
