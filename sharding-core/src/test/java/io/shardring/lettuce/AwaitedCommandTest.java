package io.shardring.lettuce;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandType;
import io.shardring.node.Spinner;
import org.junit.jupiter.api.Test;

class AwaitedCommandTest {
    @Test
    void itIsCancelledWhenTheCallerCancelsTheCommandThatItDispatched() {
        AsyncCommand<String, String, String> dispatched =
                new AsyncCommand<>(new Command<>(CommandType.PING, new StatusOutput<>(StringCodec.UTF8)));
        AwaitedCommand<String, String, String> standIn = new AwaitedCommand<>(dispatched, new Spinner());

        dispatched.cancel();

        assertThat(standIn.isCancelled()).isTrue();
    }
}
