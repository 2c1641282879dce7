package io.shardring.spring;

import io.lettuce.core.api.StatefulRedisConnection;
import io.shardring.error.ShardringException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisPipelineException;
import org.springframework.data.redis.connection.lettuce.LettuceConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionProvider;

/** Spring's connection, changed only in how it ends a pipeline. It routes nothing itself. For one thread at a time. */
final class RingConnection extends LettuceConnection {

    RingConnection(
            @Nullable StatefulRedisConnection<byte[], byte[]> shared,
            LettuceConnectionProvider provider,
            long timeout,
            int database) {
        super(shared, provider, timeout, database);
        // Only this policy tells the router where a pipeline ends.
        setPipeliningFlushPolicy(PipeliningFlushPolicy.flushOnClose());
    }

    /** Spring reports every failed pipeline as "invalid commands", and buries the ring's failure two causes deep. */
    @Override
    public List<Object> closePipeline() {
        try {
            return super.closePipeline();
        } catch (RedisPipelineException e) {
            for (Throwable cause = e.getCause(); cause != null; cause = cause.getCause()) {
                if (cause instanceof DataAccessException && cause.getCause() instanceof ShardringException) {
                    throw new RedisPipelineException(
                            "A command in the pipeline failed; the others may have run. " + cause.getMessage(),
                            cause,
                            e.getPipelineResult());
                }
            }
            throw e;
        }
    }
}
