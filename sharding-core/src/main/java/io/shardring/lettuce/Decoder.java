package io.shardring.lettuce;

import static java.util.Objects.requireNonNullElseGet;

import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.RedisStateMachine;
import io.netty.buffer.Unpooled;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Plays a reply into a command's output. For any thread. */
final class Decoder {
    /** Lettuce's are costly to make. Whoever needs one takes it, so a callback that decodes gets another. */
    private static final Queue<RedisStateMachine> SPARE = new ConcurrentLinkedQueue<>();

    private Decoder() {}

    static void decode(Reply reply, CommandOutput<?, ?, ?> output, Consumer<Throwable> errors) {
        // Most replies are one string, for which Lettuce's decoder would do just this, after two more copies.
        if (reply.isBulk()) {
            output.set(reply.bytes().buffer().slice());
            output.complete(0);
            return;
        }
        RedisStateMachine machine = requireNonNullElseGet(SPARE.poll(), RedisStateMachine::new);
        Bytes frame = reply.frame();
        machine.decode(Unpooled.wrappedBuffer(frame.data(), frame.from(), frame.length()), output, errors);
        SPARE.add(machine);
    }
}
