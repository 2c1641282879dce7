package io.shardring.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnection.PipeliningFlushPolicy;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Builds the contenders that use Spring: ours with no tuning, and the peers with all that helps them. */
final class SpringClients {
    // Lettuce's default sets a timer for every command. Spring's own wait already limits a blocking call.
    private static final ClientOptions OPTIONS =
            ClientOptions.builder().timeoutOptions(TimeoutOptions.create()).build();

    // More than the pipeline threads, since the shared connections come from the same pool.
    private static final int WARM_CONNECTIONS = 16;

    private SpringClients() {}

    static TemplateStore starter(List<String> addresses) {
        // Another name keeps the sample's application.yml out.
        List<String> properties = new ArrayList<>(
                List.of("spring.config.name=benchmark", "spring.main.banner-mode=off", "logging.level.root=warn"));
        for (int i = 0; i < addresses.size(); i++) {
            properties.add("sharding.redis.nodes[" + i + "].name=" + Topologies.name(i));
            properties.add("sharding.redis.nodes[" + i + "].url=" + addresses.get(i));
        }
        // As arguments they win over the environment, which may name servers that must not be flushed.
        ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .run(properties.stream().map(property -> "--" + property).toArray(String[]::new));
        return new TemplateStore(
                context.getBean(StringRedisTemplate.class),
                context.getBean(ReactiveStringRedisTemplate.class),
                context::close);
    }

    static Store cluster(List<String> addresses) {
        LettuceConnectionFactory factory =
                new LettuceConnectionFactory(new RedisClusterConfiguration(addresses), pooled());
        // By default, a command over several nodes starts a new thread for each.
        factory.setExecutor(new TaskExecutorAdapter(Executors.newCachedThreadPool()));
        return peer(factory);
    }

    static Store single(String address) {
        return peer(new LettuceConnectionFactory(
                LettuceConnectionFactory.createRedisConfiguration(uri(address)), pooled()));
    }

    /** twemproxy hangs up on every command of Lettuce's handshake, and Spring has no setting for the library's name. */
    static Store twemproxy(String address) {
        RedisURI uri = uri(address);
        uri.setLibraryName("");
        uri.setLibraryVersion("");
        return peer(new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(uri), pooled()) {
            @Override
            protected AbstractRedisClient createClient() {
                RedisClient client = RedisClient.create(uri);
                client.setOptions(OPTIONS.mutate()
                        .protocolVersion(ProtocolVersion.RESP2)
                        .pingBeforeActivateConnection(false)
                        .maintNotificationsConfig(MaintNotificationsConfig.disabled())
                        .build());
                return client;
            }
        });
    }

    private static RedisURI uri(String address) {
        return RedisURI.create("redis://" + address);
    }

    /** Ordinary calls share one connection; the pool spares each pipeline and transaction a new one. */
    private static LettuceClientConfiguration pooled() {
        return LettucePoolingClientConfiguration.builder()
                .poolConfig(Pools.roomy())
                .clientOptions(OPTIONS)
                .build();
    }

    /** Built without Boot, whose client resources would trace each of the peer's commands. */
    private static Store peer(LettuceConnectionFactory factory) {
        factory.afterPropertiesSet();
        fillPool(factory);
        factory.setPipeliningFlushPolicy(PipeliningFlushPolicy.flushOnClose());
        return new TemplateStore(
                new StringRedisTemplate(factory), new ReactiveStringRedisTemplate(factory), factory::destroy);
    }

    /** On a cluster, a flush on close misses the nodes that are still being dialled, and the pipeline never ends. */
    private static void fillPool(LettuceConnectionFactory factory) {
        List<RedisConnection> connections =
                Stream.generate(factory::getConnection).limit(WARM_CONNECTIONS).toList();
        for (RedisConnection connection : connections) {
            connection.openPipeline();
            // Enough keys to reach every node.
            IntStream.range(0, 1_000).forEach(key -> connection.stringCommands().get(("" + key).getBytes(UTF_8)));
            connection.closePipeline();
        }
        connections.forEach(RedisConnection::close);
    }

    @EnableAutoConfiguration
    static class Application {}
}
