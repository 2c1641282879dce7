package io.shardring.sample;

import io.shardring.sample.local.ServerStartException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** The bundled Redis does not run on every system, so this names the other ways to get nodes. */
final class NodeStartAnalyzer extends AbstractFailureAnalyzer<ServerStartException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, ServerStartException cause) {
        return new FailureAnalysis(
                cause.getMessage(),
                "Put a working redis-server on the PATH, or list running servers in sharding.redis.nodes.",
                cause);
    }
}
