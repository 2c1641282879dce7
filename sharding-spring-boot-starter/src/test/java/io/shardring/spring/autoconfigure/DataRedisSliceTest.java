package io.shardring.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.test.autoconfigure.DataRedisTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;

/** Drives Spring's test framework by hand, because its JUnit extension needs JUnit 6. */
class DataRedisSliceTest {
    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(4);

    private static final RedisServer CONTAINER = SERVERS.get("d");

    @Test
    void theSliceRunsOnTheRing() {
        writeKeys(Slice.class, "ring:");

        assertThat(Stream.of("a", "b", "c"))
                .allSatisfy(node ->
                        assertThat(SERVERS.get(node).direct().keys("ring:*")).isNotEmpty());
    }

    @Test
    void aServiceConnectionReplacesTheNodesInTheSliceToo() {
        writeKeys(SliceWithContainer.class, "test:");

        assertThat(CONTAINER.direct().keys("test:*")).hasSize(30);
    }

    private static void writeKeys(Class<?> slice, String prefix) {
        TestContext test = new TestContextManager(slice).getTestContext();
        try {
            StringRedisTemplate redis = test.getApplicationContext().getBean(StringRedisTemplate.class);
            IntStream.range(0, 30).forEach(i -> redis.opsForValue().set(prefix + i, "1"));
        } finally {
            test.markApplicationContextDirty(null);
        }
    }

    @EnableAutoConfiguration
    static class Application {}

    @DataRedisTest
    @ContextConfiguration(classes = Application.class)
    static class Slice {
        @DynamicPropertySource
        static void nodes(DynamicPropertyRegistry properties) {
            for (String property : SERVERS.properties("a", "b", "c")) {
                String[] parts = property.split("=");
                properties.add(parts[0], () -> parts[1]);
            }
        }
    }

    @Import(WithContainer.class)
    static class SliceWithContainer extends Slice {}

    static class WithContainer {
        @Bean
        DataRedisConnectionDetails container() {
            return new Container(CONTAINER.port(), null);
        }
    }
}
