package io.shardring.lettuce;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.protocol.RedisCommand;
import io.lettuce.core.protocol.TracedCommand;
import io.lettuce.core.protocol.TransactionalCommand;
import io.shardring.resp.Reply;
import io.shardring.settings.Address;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.ShardringSettings;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Ends a command's span just before the caller hears the outcome, so that the caller's callbacks are no part of it. */
final class TracedReceiver<K, V, T> extends CommandReceiver<K, V, T> {
    private static final System.Logger LOG = System.getLogger(TracedReceiver.class.getName());
    private static final Pattern COMMAND_NAME = Pattern.compile("[\\w.-]{1,40}");
    private static final Pattern ERROR_CODE = Pattern.compile("[A-Z]{2,20}(?= )");

    private final CallTracer.Ending span;
    private final boolean inTransaction;
    private final Map<String, Address> nodes = new ConcurrentSkipListMap<>();
    private final AtomicBoolean ended = new AtomicBoolean();

    private TracedReceiver(RedisCommand<K, V, T> command, ShardringSettings settings, CallTracer.Ending span) {
        super(command, settings.failures());

        this.span = span;
        inTransaction = command instanceof TransactionalCommand;
    }

    /** Starts the command's span, if the tracer wants one. */
    static <K, V, T> CommandReceiver<K, V, T> start(
            RedisCommand<K, V, T> given, ShardringSettings settings, CallTracer tracer) {
        // Lettuce's wrapper would hide that the command is a future, which the caller waits on and can cancel.
        RedisCommand<K, V, T> command = given instanceof TracedCommand<K, V, T> wrapper ? wrapper.getDelegate() : given;
        CallTracer.Ending span = tracer.start(name(command), ContextCarrier.contextOf(given));
        if (span == null) {
            return new CommandReceiver<>(command, settings.failures());
        }
        TracedReceiver<K, V, T> receiver = new TracedReceiver<>(command, settings, span);
        if (command instanceof TransactionalCommand<K, V, T> member) {
            // Its answer is only QUEUED. Lettuce takes its outcome from the reply to EXEC.
            member.whenComplete((value, failure) -> receiver.end(failure == null ? null : kind(failure)));
        }
        return receiver;
    }

    /** A caller can pass any text as a command, such as a whole line with its arguments. */
    private static String name(RedisCommand<?, ?, ?> command) {
        String name = new String(command.getType().getBytes(), US_ASCII);
        return COMMAND_NAME.matcher(name).matches() ? name.toUpperCase(Locale.ROOT) : "UNKNOWN";
    }

    private static String kind(Throwable failure) {
        return failure instanceof RedisCommandExecutionException
                ? code(String.valueOf(failure.getMessage()))
                : failure.getClass().getSimpleName();
    }

    private static String code(String error) {
        Matcher code = ERROR_CODE.matcher(error);
        return code.lookingAt() ? code.group() : "ERR";
    }

    @Override
    public void goesTo(NodeConfig node) {
        nodes.put(node.name(), node.address());
    }

    @Override
    public void answer(Reply reply) {
        if (!inTransaction) {
            end(reply.isError() ? code(reply.text()) : null);
        }
        super.answer(reply);
    }

    /** Every failure passes here, whether it is then thrown or given to the command. */
    @Override
    RuntimeException translated(RuntimeException failure) {

        end(kind(failure));
        return super.translated(failure);
    }

    /** The router drops a cancelled call as soon as it learns of it, and gives it no outcome. */
    @Override
    public boolean isCancelled() {
        boolean cancelled = super.isCancelled();
        if (cancelled) {
            end(null);
        }
        return cancelled;
    }

    private void end(@Nullable String error) {
        if (ended.compareAndSet(false, true)) {
            try {
                span.end(nodes, error);
            } catch (RuntimeException | Error e) {
                LOG.log(System.Logger.Level.WARNING, "The tracer failed to end a span", e);
            }
        }
    }
}
