package io.shardring.spring.autoconfigure;

import io.shardring.spring.ShardringLettuceCustomizer;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientConfigurationBuilderCustomizer;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientOptionsBuilderCustomizer;
import org.springframework.data.redis.connection.RedisConfiguration;

/**
 * Logs which parts of the application's own Redis set-up the ring uses and which it ignores, by name only. Ignored
 * parts do not stop the start, because a second, plain Redis may need them.
 */
final class ExistingSetupReport {
    private static final Log LOG = LogFactory.getLog(ExistingSetupReport.class);

    /** The beans that shape Boot's own factory. */
    private static final List<Class<?>> IGNORED_BEANS = List.of(
            RedisConfiguration.class,
            LettuceClientConfigurationBuilderCustomizer.class,
            LettuceClientOptionsBuilderCustomizer.class);

    private ExistingSetupReport() {}

    static void log(BootRedisSettings boot, ListableBeanFactory beans) {
        if (!boot.used().isEmpty()) {
            LOG.info("The ring takes " + String.join(", ", boot.used()) + ".");
        }
        List<String> ignored = new ArrayList<>(boot.unused());
        for (Class<?> type : IGNORED_BEANS) {
            for (String name : beans.getBeanNamesForType(type, true, false)) {
                ignored.add("the bean " + name);
            }
        }
        if (!ignored.isEmpty()) {
            LOG.warn("The ring ignores " + String.join(", ", ignored)
                    + ". It is set up by sharding.redis.*, and Lettuce's options and resources by a "
                    + ShardringLettuceCustomizer.class.getSimpleName() + " bean.");
        }
    }
}
