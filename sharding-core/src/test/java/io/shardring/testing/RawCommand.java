package io.shardring.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Any command by name, for Lettuce's {@code dispatch}. It marks no argument as a key. */
public record RawCommand(Action action) implements ProtocolKeyword {
    @Override
    public byte[] getBytes() {
        return action.name().getBytes(ISO_8859_1);
    }

    @Override
    public String toString() {
        return action.name();
    }

    CommandArgs<byte[], byte[]> arguments() {
        CommandArgs<byte[], byte[]> arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE);
        Arrays.stream(action.arguments()).forEach(arguments::add);
        return arguments;
    }

    /** Lists all that the decoder reports, so that replies of different shape or type differ. */
    public CommandOutput<byte[], byte[], List<Object>> output() {
        return new CommandOutput<>(ByteArrayCodec.INSTANCE, new ArrayList<>()) {
            @Override
            public void set(ByteBuffer bytes) {
                output.add(bytes == null ? null : ISO_8859_1.decode(bytes).toString());
            }

            @Override
            public void set(long integer) {
                output.add(integer);
            }

            @Override
            public void set(double number) {
                output.add(number);
            }

            @Override
            public void set(boolean value) {
                output.add(value);
            }

            @Override
            public void multi(int count) {
                output.add("array of " + count);
            }

            @Override
            public void multiMap(int count) {
                output.add("map of " + count);
            }

            @Override
            public void multiSet(int count) {
                output.add("set of " + count);
            }
        };
    }
}
