package io.shardring.spring.autoconfigure;

import io.lettuce.core.RedisCredentialsProvider;
import io.shardring.settings.LettuceSettings;
import io.shardring.spring.NodeCredentials;
import io.shardring.spring.ShardringLettuceCustomizer;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/** The application's beans that shape the connections to the nodes. */
record LettuceBeans(
        ObjectProvider<ShardringLettuceCustomizer> customizers,
        ObjectProvider<NodeCredentials> nodeCredentials,
        ObjectProvider<RedisCredentialsProvider> providers) {
    private static final Log LOG = LogFactory.getLog(LettuceBeans.class);

    LettuceSettings customized() {
        List<ShardringLettuceCustomizer> ordered = customizers.orderedStream().toList();
        return LettuceSettings.DEFAULTS
                .withOptions(options -> ordered.forEach(each -> each.customizeOptions(options)))
                .withResources(resources -> ordered.forEach(each -> each.customizeResources(resources)));
    }

    LettuceSettings customizedWithCredentials() {
        NodeCredentials credentials = credentials();
        return credentials == null ? customized() : customized().withCredentials(credentials::providerFor);
    }

    private @Nullable NodeCredentials credentials() {
        NodeCredentials perNode = nodeCredentials.getIfAvailable();
        if (perNode != null) {
            return perNode;
        }
        RedisCredentialsProvider shared = providers.getIfUnique();
        if (shared != null) {
            LOG.info(
                    "Every node logs in through the RedisCredentialsProvider bean, in place of any user and password.");
            return node -> shared;
        }
        if (providers.stream().findAny().isPresent()) {
            throw new SetupException(
                    "The application has several RedisCredentialsProvider beans, and the ring cannot tell which to use.",
                    "Mark one as @Primary, or declare a NodeCredentials bean that picks one for each node.");
        }
        return null;
    }
}
