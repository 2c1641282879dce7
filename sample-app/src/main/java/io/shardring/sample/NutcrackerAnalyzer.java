package io.shardring.sample;

import io.shardring.spring.importer.BadInputException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a nutcracker.yml that cannot be used. The message already holds the cure. */
final class NutcrackerAnalyzer extends AbstractFailureAnalyzer<BadInputException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, BadInputException cause) {
        return new FailureAnalysis(cause.getMessage(), null, cause);
    }
}
