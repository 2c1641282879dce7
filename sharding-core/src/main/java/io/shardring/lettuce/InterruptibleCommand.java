package io.shardring.lettuce;

import io.lettuce.core.protocol.AsyncCommand;
import java.util.concurrent.ExecutionException;

/** Stands in for a command that blocks in Redis. Lettuce would leave it running when its caller is interrupted. */
final class InterruptibleCommand<K, V, T> extends AsyncCommand<K, V, T> {

    InterruptibleCommand(AsyncCommand<K, V, T> command) {
        super(command);
        command.whenComplete((value, failure) -> {
            if (failure == null) {
                complete(value);
            } else {
                obtrudeException(failure);
            }
        });
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        try {
            return super.get();
        } catch (InterruptedException e) {
            cancel(true);
            throw e;
        }
    }
}
