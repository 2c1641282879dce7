package io.shardring.differential;

import io.shardring.testing.Action;
import io.shardring.testing.Differential;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.reactivestreams.Publisher;
import org.springframework.data.redis.connection.ReactiveRedisConnection;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Runs actions through Spring's reactive methods.
 *
 * @param inFlight how many calls may be open at once
 */
record ReactiveDriver(ReactiveRedisConnection connection, int inFlight) implements Differential.Driver {
    /** The methods such as {@code setCommands()}, by the interface that each gives. */
    private static final Map<Class<?>, Method> GROUPS = Arrays.stream(ReactiveRedisConnection.class.getMethods())
            .filter(method -> method.getName().endsWith("Commands"))
            .collect(Collectors.toMap(Method::getReturnType, method -> method));

    private static final TypedCalls CALLS = new TypedCalls(GROUPS.keySet().stream());

    /** The reactive interface has no transactions, and no way to send a command by name. */
    static boolean canRun(Action action) {
        return CALLS.find(action).isPresent();
    }

    @Override
    public List<Object> run(List<Action> actions) {
        return Flux.fromIterable(actions)
                .flatMapSequential(this::outcome, inFlight)
                .collectList()
                .block();
    }

    private Mono<Object> outcome(Action action) {
        TypedCalls.Call call = CALLS.find(action).orElseThrow();
        Object commands =
                new TypedCalls.Call(GROUPS.get(call.method().getDeclaringClass()), new Object[0]).on(connection);
        return Flux.defer(() -> (Publisher<?>) call.on(commands))
                .flatMapIterable(
                        reply -> reply instanceof List<?> all ? new ArrayList<Object>(all) : List.<Object>of(reply))
                .collectList()
                .cast(Object.class)
                .onErrorResume(Mono::just);
    }
}
