package io.shardring.lettuce;

import io.lettuce.core.protocol.CommandWrapper;
import io.lettuce.core.protocol.RedisCommand;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.tracing.TraceContext;
import io.lettuce.core.tracing.TraceContextProvider;
import io.lettuce.core.tracing.TracerProvider;
import io.lettuce.core.tracing.Tracing;
import java.lang.reflect.Proxy;
import java.net.SocketAddress;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Has Lettuce attach a subscriber's Reactor context to its command, which it does only for a {@link Tracing}. It makes
 * no spans. Lettuce's own would hold Redis's error messages, which can quote keys and values.
 */
final class ContextCarrier implements Tracing, TraceContextProvider {
    private record Carried(ContextView context) implements TraceContext {}

    private ContextCarrier() {}

    /** A view of the resources. A copy by {@code mutate()} would own their threads, and need a shutdown of its own. */
    static ClientResources addTo(ClientResources resources) {
        Tracing carrier = new ContextCarrier();
        return (ClientResources) Proxy.newProxyInstance(
                ClientResources.class.getClassLoader(),
                new Class<?>[] {ClientResources.class},
                (view, method, arguments) ->
                        method.getName().equals("tracing") ? carrier : method.invoke(resources, arguments));
    }

    /** Empty unless the command is reactive. */
    static ContextView contextOf(RedisCommand<?, ?, ?> command) {
        TraceContextProvider provider = CommandWrapper.unwrap(command, TraceContextProvider.class);
        return provider != null && provider.getTraceContext() instanceof Carried carried
                ? carried.context()
                : Context.empty();
    }

    @Override
    public TraceContext getTraceContext() {
        return TraceContext.EMPTY;
    }

    @Override
    public Mono<TraceContext> getTraceContextLater() {
        return Mono.deferContextual(context -> Mono.just(new Carried(context)));
    }

    @Override
    public TraceContextProvider initialTraceContextProvider() {
        return this;
    }

    @Override
    public boolean isEnabled() {
        return true;
    }

    @Override
    public boolean includeCommandArgsInSpanTags() {
        return false;
    }

    @Override
    public TracerProvider getTracerProvider() {
        return Tracing.disabled().getTracerProvider();
    }

    @Override
    public Endpoint createEndpoint(SocketAddress address) {
        return Tracing.disabled().createEndpoint(address);
    }
}
