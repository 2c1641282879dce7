package io.shardring.spring.autoconfigure;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.data.redis.connection.ReactiveRedisConnectionFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Makes the ring the only default connection factory, or stops the start. With two, a {@code @Primary} or a
 * parameter's name would decide where keys go. It runs before any bean is made.
 */
final class DefaultFactoryClaim implements BeanFactoryPostProcessor {
    static final String BEAN_NAME = "shardringConnectionFactory";
    private static final String BOOT_BEAN_NAME = "redisConnectionFactory";

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        List<String> rivals = Stream.of(RedisConnectionFactory.class, ReactiveRedisConnectionFactory.class)
                .flatMap(type -> Arrays.stream(beans.getBeanNamesForType(type, true, false)))
                .distinct()
                .filter(name -> !name.equals(BEAN_NAME) && isDefaultCandidate(beans, name))
                .toList();
        if (!rivals.isEmpty()) {
            throw new SetupException(
                    "sharding.redis.nodes is set, but the application has its own Redis connection factory: "
                            + String.join(", ", rivals) + ".",
                    "Remove that bean to use the ring. To keep it as a second Redis, declare it with"
                            + " @Bean(defaultCandidate = false) and inject it by @Qualifier. To use it alone, set"
                            + " sharding.redis.enabled=false.");
        }
        // Code written for Boot's factory asks for it by this name.
        if (!beans.containsLocalBean(BOOT_BEAN_NAME)) {
            beans.registerAlias(BEAN_NAME, BOOT_BEAN_NAME);
        }
    }

    private static boolean isDefaultCandidate(ConfigurableListableBeanFactory beans, String name) {
        if (!beans.containsBeanDefinition(name)) {
            return true;
        }
        BeanDefinition definition = beans.getMergedBeanDefinition(name);
        return definition.isAutowireCandidate()
                && (!(definition instanceof AbstractBeanDefinition known) || known.isDefaultCandidate());
    }
}
