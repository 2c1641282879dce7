package io.shardring.sample;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Goes before Boot's own report, to say how a port is chosen through Maven. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class BusyPortAnalyzer extends AbstractFailureAnalyzer<PortInUseException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, PortInUseException cause) {
        return new FailureAnalysis(
                "The sample cannot serve HTTP, because another program uses port " + cause.getPort() + ".",
                "Stop that program, or add -Dspring-boot.run.arguments=--server.port=0 to the command"
                        + " to take any free port.",
                cause);
    }
}
