package io.shardring.lettuce;

import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandWrapper;
import io.lettuce.core.protocol.DemandAware;
import io.lettuce.core.protocol.RedisCommand;
import io.netty.util.internal.ThreadExecutorMap;
import io.shardring.error.ShardringException;
import io.shardring.resp.Reply;
import io.shardring.routing.OutcomeThread;
import io.shardring.routing.Receiver;
import java.util.function.Function;
import reactor.core.scheduler.Schedulers;

/** Gives an outcome to one of Lettuce's commands. Whatever its output or callbacks throw stays with that command. */
sealed class CommandReceiver<K, V, T> implements Receiver permits TracedReceiver {
    private static final System.Logger LOG = System.getLogger(CommandReceiver.class.getName());

    private final RedisCommand<K, V, T> command;
    private final Function<ShardringException, RuntimeException> failures;
    private RedisCommand<K, V, T> forCaller;

    CommandReceiver(RedisCommand<K, V, T> command, Function<ShardringException, RuntimeException> failures) {
        this.command = command;
        this.failures = failures;
        forCaller = command;
    }

    /** What the caller should wait on. */
    RedisCommand<K, V, T> forCaller() {
        return forCaller;
    }

    /** A reactive command tells nobody that it is cancelled. The watchdog looks for those. */
    @Override
    public void blocks(Runnable onCancel) {
        if (command instanceof AsyncCommand<K, V, T> future) {
            future.whenComplete((value, failure) -> onCancel.run());
            forCaller = new InterruptibleCommand<>(future);
        }
    }

    @Override
    public void answer(Reply reply) {
        try {
            if (command.getOutput() != null) {
                Decoder.decode(reply, command.getOutput(), this::complete);
            }
            command.complete();
        } catch (RuntimeException | Error e) {
            complete(e);
        }
    }

    @Override
    public void fail(RuntimeException failure) {
        try {
            complete(translated(failure));
        } catch (RuntimeException | Error e) {
            complete(e);
        }
    }

    RuntimeException translated(RuntimeException failure) {
        return failure instanceof ShardringException own ? failures.apply(own) : failure;
    }

    private void complete(Throwable failure) {
        try {
            command.completeExceptionally(failure);
        } catch (RuntimeException | Error e) {
            LOG.log(System.Logger.Level.WARNING, "A callback of " + command.getType() + " failed", e);
        }
    }

    @Override
    public boolean decodes() {
        return true;
    }

    @Override
    public boolean isCancelled() {
        return command.isCancelled();
    }

    /** Reactive calls never wait, and no call does on an event loop or in a callback. */
    @Override
    public boolean mayWait() {
        return CommandWrapper.unwrap(command, DemandAware.Sink.class) == null
                && ThreadExecutorMap.currentExecutor() == null
                && !OutcomeThread.isCurrent()
                && !Schedulers.isInNonBlockingThread();
    }
}
