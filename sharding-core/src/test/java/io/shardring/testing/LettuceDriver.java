package io.shardring.testing;

import io.lettuce.core.RedisException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.TransactionResult;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.reactive.RedisReactiveCommands;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Mono;

/** Runs actions through one of Lettuce's interfaces. */
public enum LettuceDriver {
    /** Waits for each reply. */
    SYNC {
        @Override
        CompletableFuture<?> send(StatefulRedisConnection<byte[], byte[]> connection, Action action) {
            RawCommand command = new RawCommand(action);
            RedisCommands<byte[], byte[]> redis = connection.sync();
            return CompletableFuture.completedFuture(
                    switch (action.name()) {
                        case "MULTI" -> redis.multi();
                        case "EXEC" -> redis.exec();
                        case "DISCARD" -> redis.discard();
                        default ->
                            connection.isMulti()
                                    ? PIPELINED.send(connection, action)
                                    : redis.dispatch(command, command.output(), command.arguments());
                    });
        }
    },

    /** Sends everything before it waits for anything. */
    PIPELINED {
        @Override
        CompletableFuture<?> send(StatefulRedisConnection<byte[], byte[]> connection, Action action) {
            RawCommand command = new RawCommand(action);
            RedisAsyncCommands<byte[], byte[]> redis = connection.async();
            RedisFuture<?> reply = switch (action.name()) {
                case "MULTI" -> redis.multi();
                case "EXEC" -> redis.exec();
                case "DISCARD" -> redis.discard();
                default -> redis.dispatch(command, command.output(), command.arguments());
            };
            return reply.toCompletableFuture();
        }
    },

    /** Subscribes to everything before it waits for anything. */
    REACTIVE {
        @Override
        CompletableFuture<?> send(StatefulRedisConnection<byte[], byte[]> connection, Action action) {
            RawCommand command = new RawCommand(action);
            RedisReactiveCommands<byte[], byte[]> redis = connection.reactive();
            Mono<?> reply = switch (action.name()) {
                case "MULTI" -> redis.multi();
                case "EXEC" -> redis.exec();
                case "DISCARD" -> redis.discard();
                default ->
                    redis.dispatch(command, command.output(), command.arguments())
                            .singleOrEmpty();
            };
            return reply.toFuture();
        }
    };

    abstract CompletableFuture<?> send(StatefulRedisConnection<byte[], byte[]> connection, Action action);

    public Differential.Driver on(StatefulRedisConnection<byte[], byte[]> connection) {
        return actions -> actions.stream().map(action -> start(connection, action)).toList().stream()
                .map(reply -> reply.handle(LettuceDriver::outcome).join())
                .toList();
    }

    private CompletableFuture<?> start(StatefulRedisConnection<byte[], byte[]> connection, Action action) {
        if (action.isTransaction()) {
            send(connection, Action.of("MULTI"));
            action.members().forEach(member -> start(connection, member));
        }
        try {
            return send(connection, action);
        } catch (RedisException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static Object outcome(Object reply, Throwable failure) {
        if (reply instanceof TransactionResult result) {
            return result.wasDiscarded() ? "aborted" : result.stream().toList();
        }
        return failure != null ? failure : reply;
    }
}
