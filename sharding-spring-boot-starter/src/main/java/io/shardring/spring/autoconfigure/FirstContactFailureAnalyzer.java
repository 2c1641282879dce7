package io.shardring.spring.autoconfigure;

import io.shardring.settings.InvalidSettingsException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports settings that do not fit what the nodes hold, which shows only when the factory starts. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class FirstContactFailureAnalyzer extends AbstractFailureAnalyzer<InvalidSettingsException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidSettingsException cause) {
        SetupException report = SetupException.invalid(cause);
        return new FailureAnalysis(report.description(), report.action(), cause);
    }
}
