package io.shardring.lettuce;

import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.RedisCommand;
import io.shardring.node.Spinner;
import java.util.concurrent.ExecutionException;

/** Stands in for a command whose caller will wait for it, so that the wait can start without sleeping. */
final class AwaitedCommand<K, V, T> extends AsyncCommand<K, V, T> {
    private final Spinner spinner;

    AwaitedCommand(RedisCommand<K, V, T> command, Spinner spinner) {
        super(command);
        this.spinner = spinner;
    }

    /** A caller that made the command itself cancels that one. */
    @Override
    public boolean isCancelled() {
        return super.isCancelled() || getDelegate().isCancelled();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        spinner.await(this);
        return super.get();
    }
}
