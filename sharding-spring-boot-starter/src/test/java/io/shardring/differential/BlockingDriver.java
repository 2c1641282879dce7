package io.shardring.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.testing.Action;
import io.shardring.testing.Differential;
import io.shardring.testing.RawCommand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.data.redis.connection.RedisCommands;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnection;

/**
 * Runs actions on one of Spring's blocking connections.
 *
 * @param typed whether to use Spring's method for a command where it has one, and not {@code execute(...)}
 */
record BlockingDriver(RedisConnection connection, boolean typed) implements Differential.Driver {
    private static final TypedCalls CALLS = new TypedCalls(Stream.of(RedisCommands.class));

    @Override
    public List<Object> run(List<Action> actions) {
        return actions.stream().map(action -> outcome(() -> send(action))).toList();
    }

    /** Runs the actions as one pipeline. If that fails, each has the failure as its outcome. */
    List<Object> pipeline(List<Action> actions) {
        byte[] marker = "end of action".getBytes(UTF_8);
        connection.openPipeline();
        Object sent = outcome(() -> {
            for (Action action : actions) {
                send(action);
                // Spring leaves status replies out of the results.
                connection.echo(marker);
            }
            return actions;
        });
        Object closed = outcome(connection::closePipeline);
        Object results = sent instanceof RuntimeException ? sent : closed;
        if (results instanceof RuntimeException) {
            return Collections.nCopies(actions.size(), results);
        }
        List<Object> outcomes = new ArrayList<>();
        Object last = null;
        for (Object result : (List<?>) results) {
            boolean ends = Objects.deepEquals(result, marker);
            if (ends) {
                outcomes.add(last);
            }
            last = ends ? null : result;
        }
        return outcomes;
    }

    private Object send(Action action) {
        if (action.isTransaction()) {
            connection.multi();
            action.members().forEach(member -> outcome(() -> execute(member)));
        }
        // A transaction needs the connection that only Spring's own methods take.
        boolean controls = action.isTransaction() || action.name().endsWith("WATCH");
        Optional<TypedCalls.Call> call = typed || controls ? CALLS.find(action) : Optional.empty();
        return call.isPresent() ? call.get().on(connection) : execute(action);
    }

    private Object execute(Action action) {
        return ((LettuceConnection) connection)
                .execute(action.name(), new RawCommand(action).output(), action.arguments());
    }

    private static Object outcome(Supplier<Object> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            return e;
        }
    }
}
