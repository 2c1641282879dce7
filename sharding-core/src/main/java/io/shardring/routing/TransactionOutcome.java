package io.shardring.routing;

import io.lettuce.core.RedisCommandExecutionException;
import io.shardring.resp.Reply;
import io.shardring.settings.NodeConfig;
import java.util.List;

/** Gives the replies to {@code MULTI}, each command and {@code EXEC} to those who wait for them. */
record TransactionOutcome(Receiver exec, List<Receiver> members) implements Receiver {
    @Override
    public void answer(Reply sequence) {
        List<Reply> replies = sequence.isError() ? List.of(sequence) : sequence.elements();
        for (int i = 1; i < replies.size() - 1; i++) {
            if (replies.get(i).isError()) {
                members.get(i - 1)
                        .fail(new RedisCommandExecutionException(replies.get(i).text()));
            }
        }
        exec.answer(replies.get(0).isError() ? replies.get(0) : replies.get(replies.size() - 1));
    }

    @Override
    public void fail(RuntimeException failure) {
        members.forEach(member -> member.fail(failure));
        exec.fail(failure);
    }

    @Override
    public boolean decodes() {
        return exec.decodes();
    }

    @Override
    public Object caller() {
        return exec.caller();
    }

    @Override
    public void goesTo(NodeConfig node) {
        members.forEach(member -> member.goesTo(node));
        exec.goesTo(node);
    }

    @Override
    public boolean isCancelled() {
        return exec.isCancelled();
    }

    @Override
    public boolean mayWait() {
        return exec.mayWait();
    }

    /** Reports a refused transaction, once its watch has been dropped. */
    record Failing(TransactionOutcome outcome, RuntimeException cause) implements Receiver {
        @Override
        public void answer(Reply ignored) {
            outcome.fail(cause);
        }

        @Override
        public void fail(RuntimeException ignored) {
            outcome.fail(cause);
        }

        @Override
        public boolean isCancelled() {
            return false;
        }

        @Override
        public boolean mayWait() {
            return outcome.mayWait();
        }
    }
}
