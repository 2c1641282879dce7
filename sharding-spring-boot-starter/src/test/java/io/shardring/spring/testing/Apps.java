package io.shardring.spring.testing;

import io.shardring.Shardring;
import io.shardring.spring.ShardringConnectionFactory;
import io.shardring.spring.autoconfigure.ShardringAutoConfiguration;
import io.shardring.testing.RedisServer;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisReactiveAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Starts applications as a user would. {@code @SpringBootTest} is not available, because it needs JUnit 6. */
public final class Apps {
    private static final String SECURITY = "org.springframework.boot.security.autoconfigure.";

    /** Switches off what the test class path holds for the login tests. */
    public static final String WITHOUT_LOGIN = "spring.autoconfigure.exclude="
            + String.join(
                    ",",
                    SECURITY + "SecurityAutoConfiguration",
                    SECURITY + "UserDetailsServiceAutoConfiguration",
                    SECURITY + "ReactiveUserDetailsServiceAutoConfiguration",
                    SECURITY + "actuate.web.reactive.ReactiveManagementWebSecurityAutoConfiguration",
                    SECURITY + "actuate.web.servlet.ManagementWebSecurityAutoConfiguration",
                    SECURITY + "web.reactive.ReactiveWebSecurityAutoConfiguration",
                    SECURITY + "web.servlet.SecurityFilterAutoConfiguration",
                    SECURITY + "web.servlet.ServletWebSecurityAutoConfiguration",
                    "org.springframework.boot.session.autoconfigure.SessionAutoConfiguration",
                    "org.springframework.boot.session.data.redis.autoconfigure.SessionDataRedisAutoConfiguration");

    private Apps() {}

    /** A runner with the starter and Boot's Redis set-up. */
    public static ApplicationContextRunner runner(String... properties) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(RedisOnly.class
                        .getAnnotation(ImportAutoConfiguration.class)
                        .value()))
                .withPropertyValues(properties);
    }

    /** The same set-up as a running context, which the caller closes. */
    public static ConfigurableApplicationContext start(String[] properties, Class<?>... configurations) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of(properties).applyTo(context);
        List.of(configurations).forEach(context::register);
        context.register(RedisOnly.class);
        context.refresh();
        return context;
    }

    /** An application that listens, if at all, on a free loopback port. */
    public static SpringApplicationBuilder application(WebApplicationType type, Class<?>... sources) {
        return new SpringApplicationBuilder(sources)
                .web(type)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=immediate");
    }

    /** A loopback address that nothing listens on. */
    public static String deadAddress() {
        return "127.0.0.1:" + RedisServer.freePort();
    }

    /** A key that starts with the prefix and belongs to that node. */
    public static String keyOn(ApplicationContext app, String node, String prefix) {
        Shardring ring = app.getBean(ShardringConnectionFactory.class).getShardring();
        return Stream.iterate(0, i -> i + 1)
                .map(i -> prefix + i)
                .filter(key -> ring.locate(key).node().equals(node))
                .findFirst()
                .orElseThrow();
    }

    /** The starter and Boot's Redis set-up alone. */
    @ImportAutoConfiguration({
        ShardringAutoConfiguration.class,
        DataRedisAutoConfiguration.class,
        DataRedisReactiveAutoConfiguration.class,
        SslAutoConfiguration.class
    })
    public static class RedisOnly {}

    /** Every auto-configuration on the class path. */
    @EnableAutoConfiguration
    public static class Everything {}
}
