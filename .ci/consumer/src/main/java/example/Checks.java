package example;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.springframework.boot.SpringBootVersion;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.core.ReactiveStringRedisTemplate;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.JsonNode;

/** Uses each way into Redis once, with no Shardring type in sight. */
@Component
class Checks {
    private static final List<String> KEYS =
            IntStream.range(0, 100).mapToObj(i -> "template:" + i).toList();
    private static final List<String> VALUES =
            KEYS.stream().map(Checks::valueOf).toList();

    private final StringRedisTemplate redis;
    private final ReactiveStringRedisTemplate reactive;
    private final Environment environment;

    Checks(StringRedisTemplate redis, ReactiveStringRedisTemplate reactive, Environment environment) {
        this.redis = redis;
        this.reactive = reactive;
        this.environment = environment;
    }

    void run() throws Exception {
        KEYS.forEach(key -> redis.opsForValue().set(key, valueOf(key)));
        expect("template", VALUES, redis.opsForValue().multiGet(KEYS));
        expect("pipeline", VALUES, pipeline());
        expect("reactive call", VALUES, reactive.opsForValue().multiGet(KEYS).block(Duration.ofSeconds(30)));
        expect("transaction", List.of(2L, 3L), transaction());
        expect("pub/sub", "hello", publishAndReceive("hello"));
        expect("endpoint", List.of("UP", "UP", "UP"), actuator("shardring").findValuesAsString("status"));
        expect("locate", KEYS.get(0), actuator("shardring/locate?key=" + KEYS.get(0)).path("key").asString());
        JsonNode health = actuator("health");
        expect("health", "UP", health.path("status").asString());
        for (String node : environment.getRequiredProperty("sharding.redis.nodes", String[].class)) {
            expect("health of " + node, true, health.toString().contains(node));
        }
    }

    private static String valueOf(String key) {
        return "value of " + key;
    }

    private List<Object> pipeline() {
        return redis.executePipelined((RedisCallback<?>) connection -> {
            KEYS.forEach(key -> connection.stringCommands().get(key.getBytes(StandardCharsets.UTF_8)));
            return null;
        });
    }

    private List<Object> transaction() {
        return redis.execute(new SessionCallback<List<Object>>() {
            @Override
            public <K, V> List<Object> execute(RedisOperations<K, V> operations) {
                redis.watch("{order}:items");
                redis.multi();
                redis.opsForValue().increment("{order}:items", 2);
                redis.opsForValue().increment("{order}:total", 3);
                return redis.exec();
            }
        });
    }

    private String publishAndReceive(String text) throws Exception {
        CompletableFuture<String> received = new CompletableFuture<>();
        RedisMessageListenerContainer container = new RedisMessageListenerContainer();
        container.setConnectionFactory(redis.getRequiredConnectionFactory());
        container.addMessageListener(
                (message, pattern) -> received.complete(new String(message.getBody(), StandardCharsets.UTF_8)),
                new ChannelTopic("news"));
        container.afterPropertiesSet();
        container.start();
        try {
            redis.convertAndSend("news", text);
            return received.get(30, TimeUnit.SECONDS);
        } finally {
            container.destroy();
        }
    }

    private JsonNode actuator(String path) {
        String port = environment.getRequiredProperty("local.server.port");
        return RestClient.create()
                .get()
                .uri("http://127.0.0.1:" + port + "/actuator/" + path)
                .retrieve()
                .body(JsonNode.class);
    }

    private static void expect(String check, Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError(check + ": expected " + expected + ", but got " + actual);
        }
        System.out.println("Spring Boot " + SpringBootVersion.getVersion() + ", " + check + ": passed");
    }
}
