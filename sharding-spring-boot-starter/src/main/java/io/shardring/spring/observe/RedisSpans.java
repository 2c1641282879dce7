package io.shardring.spring.observe;

import static java.util.stream.Collectors.joining;

import io.micrometer.observation.ObservationView;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.handler.TracingObservationHandler.TracingContext;
import io.shardring.lettuce.CallTracer;
import io.shardring.settings.Address;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/**
 * Makes client spans straight on the tracer. An observation would also time each call, sampled or not, and the ring's
 * meters already do that for less. For any thread.
 */
final class RedisSpans implements CallTracer {
    /** Where a Reactor context holds them. Micrometer's constants for these need an optional library. */
    private static final String OBSERVATION = "micrometer.observation";

    private static final String SPAN = "micrometer.tracing";

    private final Tracer tracer;

    RedisSpans(Tracer tracer) {
        this.tracer = tracer;
    }

    @Override
    public @Nullable Ending start(String command, ContextView subscriber) {
        Span.Builder builder = tracer.spanBuilder().name(command).kind(Span.Kind.CLIENT);
        Span parent = parent(subscriber);
        Span span = (parent == null ? builder : builder.setParent(parent.context())).start();
        if (span.isNoop()) {
            span.end();
            return null;
        }
        span.remoteServiceName("redis").tag("db.system.name", "redis").tag("db.operation.name", command);
        return (nodes, error) -> end(span, nodes, error);
    }

    private @Nullable Span parent(ContextView subscriber) {
        if (subscriber.getOrDefault(SPAN, (Object) null) instanceof Span span) {
            return span;
        }
        ObservationView observation = subscriber.getOrDefault(OBSERVATION, null);
        for (; observation != null; observation = observation.getContextView().getParentObservation()) {
            TracingContext tracing = observation.getContextView().get(TracingContext.class);
            if (tracing != null && tracing.getSpan() != null) {
                return tracing.getSpan();
            }
        }
        return tracer.currentSpan();
    }

    private static void end(Span span, Map<String, Address> nodes, @Nullable String error) {
        if (!nodes.isEmpty()) {
            span.tag("shardring.node", String.join(",", nodes.keySet()));
            span.tag(
                    "shardring.address",
                    nodes.values().stream().map(Address::url).collect(joining(" ")));
        }
        if (nodes.size() == 1 && nodes.values().iterator().next() instanceof Address.Server server) {
            span.tag("server.address", server.host()).tag("server.port", server.port());
        }
        if (error != null) {
            span.tag("error.type", error).error(new RedisCallFailure(error));
        }
        span.end();
    }

    /** Stands in for the real failure, whose message can quote keys and values. */
    private static final class RedisCallFailure extends RuntimeException {
        RedisCallFailure(String kind) {
            super(kind, null, false, false);
        }
    }
}
