package io.shardring.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.shardring.testing.Action;
import io.shardring.testing.Differential;
import io.shardring.testing.RedisServer;
import io.shardring.testing.TestRing;
import io.shardring.testing.Wire;
import io.shardring.testing.Wire.Frame;
import io.shardring.testing.WireDriver;
import io.shardring.testing.Workload;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the port's bytes with one plain server's. Set {@code -Dseed} and {@code -Drounds} to try more. */
@Tag("servers")
class PortDifferentialTest {
    @RegisterExtension
    static final TestRing RING = new TestRing();

    @AutoClose
    private static final RedisServer PLAIN = RedisServer.start("--hz", "500");

    @AutoClose
    private final TestPort port = new TestPort(RING);

    @BeforeEach
    void startAlike() {
        RING.redis().scriptFlush();
        PLAIN.direct().scriptFlush();
        PLAIN.direct().flushall();
    }

    @ParameterizedTest
    @CsvSource({"2, false", "2, true", "3, false", "3, true"})
    void thePortAnswersAsOneRedisDoesWhileOthersUseBothVersions(int version, boolean pipelined) {
        Wire client = port.connect().speaking(version), other = port.connect().speaking(5 - version);
        AtomicBoolean done = new AtomicBoolean();
        TestRing.inParallel(
                () -> {
                    try {
                        compare(client, version, pipelined);
                    } finally {
                        done.set(true);
                    }
                    return true;
                },
                repeating(
                        done,
                        () -> assertThat(other.call("MGET", "no:1", "no:2", "no:3", "no:4"))
                                .isEqualTo("*4\r\n" + (version == 2 ? "_\r\n" : "$-1\r\n").repeat(4))),
                repeating(
                        done,
                        () -> assertThat(RING.redis().hgetall("no:" + System.nanoTime()))
                                .isEmpty()));
    }

    private static Supplier<Boolean> repeating(AtomicBoolean done, Runnable check) {
        return () -> {
            while (!done.get()) {
                check.run();
            }
            return true;
        };
    }

    private static void compare(Wire client, int version, boolean pipelined) {
        long seed = Long.getLong("seed", 1) * 10 + 2 * version + (pipelined ? 1 : 0);
        Workload workload = new Workload(seed, PLAIN.majorVersion());
        if (pipelined) {
            workload.keepingScriptLoaded();
        }
        try (Wire plain = new Wire(PLAIN.port()).speaking(version);
                StatefulRedisConnection<byte[], byte[]> plainData = PLAIN.connect(ByteArrayCodec.INSTANCE);
                StatefulRedisConnection<byte[], byte[]> ringData = RING.ring().connect(ByteArrayCodec.INSTANCE)) {
            // Valkey 9.1 can stall in a pipeline that holds blocking commands, so the plain server gets none.
            Differential differential =
                    new Differential(new WireDriver(client, pipelined), new WireDriver(plain, false));
            for (int round = 0; round < Integer.getInteger("rounds", 6); round++) {
                differential.assertSameOutcomes(workload.next(250));
                if (round % 3 == 2) {
                    Differential.assertSameData(ringData, plainData);
                    differential.assertSameOutcomes(List.of(Action.of("FLUSHDB")));
                }
            }
        }
    }

    /** Each is typed as lines, which a bar separates. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "PING|ping hello|PING a b|ECHO|ECHO hello||  |PING",
                "HELLO|HELLO 3|GET no|HELLO|HELLO 2|GET no|HELLO 4|HELLO 1|HELLO three|HELLO 3 junk|GET no",
                "HELLO 3 SETNAME me|CLIENT GETNAME|HELLO 3 AUTH default any|HELLO 3 AUTH default",
                "AUTH|AUTH secret|AUTH default secret|AUTH a b c",
                "CLIENT GETNAME|CLIENT SETNAME me|client getname|CLIENT SETNAME 'a b'|CLIENT SETNAME ''|CLIENT GETNAME",
                "CLIENT|CLIENT SETNAME|CLIENT GETNAME junk|CLIENT ID junk|SELECT 0|SELECT|SELECT x|SELECT 0 0",
                "CLIENT SETNAME me|MULTI|SET k v|RESET|EXEC|GET k|CLIENT GETNAME",
                "SUBSCRIBE a|RESET|GET no|EVAL \"redis.call('publish', 'a', 'lost')\" 0",
                "SET k v|QUIT|SET k w",
                "MULTI|QUIT",
                "SET \"a b\\x41\\n\" 'it\\'s'|GET \"a bA\\n\"|ECHO a\"b c\"|ECHO \"\"|\tECHO\t'\\n'",
                "PING|ECHO \"open",
                "PING|*x",
                "PING|*1|+PING",
                "PING|*1|$-1",
                "PING|*1|$04|PING",
                "*0|*-1|*1|$4|PING",
                "*1|$0||NOSUCH a b|PING",
                "UNSUBSCRIBE|PUNSUBSCRIBE|UNSUBSCRIBE a|SUBSCRIBE|PING",
                "SUBSCRIBE a b a|PSUBSCRIBE c*|PING|PING hi|GET no|UNSUBSCRIBE b x|PUNSUBSCRIBE|UNSUBSCRIBE|GET no",
                "EXEC|DISCARD|MULTI|EXEC|MULTI|PING|ECHO a|UNWATCH|EXEC|WATCH|UNWATCH",
                "MULTI junk|UNWATCH junk|MULTI|DISCARD junk|EXEC",
                "MULTI|SET k v|GET|EXEC|MULTI|SET k v|NOSUCH|SET k v|EXEC|GET k",
                "MULTI|SET k v|LPUSH k v|BLPOP {k}no 0|EXEC",
                "WATCH k|SET k v|MULTI|SET k w|EXEC|WATCH k|MULTI|GET k|EXEC",
                "BLPOP no 0.01|BLMOVE no {no} LEFT LEFT 0.01|BZPOPMIN no 0.01|XREAD BLOCK 10 STREAMS no $|WAIT 0 0",
                "RANDOMKEY|SCAN 0 MATCH no COUNT 0|KEYS *|DBSIZE|SET k v|RANDOMKEY|FLUSHALL|FLUSHALL ASYNC|FLUSHALL x",
                "CONFIG GET save|CONFIG GET notify-keyspace-events|CONFIG SET notify-keyspace-events ''",
            })
    void aConversationGoesAsWithOneRedis(String lines) {
        for (String greeting : List.of("", "HELLO 3|")) {
            String typed = (greeting + lines + "|QUIT|").replace("|", "\r\n");
            try (Wire plain = new Wire(PLAIN.port())) {
                assertThat(comparable(port.connect().write(typed)))
                        .as(greeting + lines)
                        .isEqualTo(comparable(plain.write(typed)));
            }
            assertThat(RING.redis().get("k")).isEqualTo(PLAIN.direct().get("k"));
        }
    }

    /** Servers word their errors differently, and greet with their own details. */
    private static List<String> comparable(Wire wire) {
        return wire.rest().stream()
                .map(reply -> reply.isError()
                        ? reply.head().split(" ")[0]
                        : reply.toString().contains("standalone")
                                ? reply.head().charAt(0)
                                        + reply.elements().subList(4, 7).toString()
                                : reply.toString())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void messagesHaveTheTypesOfTheirVersion(int version) {
        try (Wire subscriber = new Wire(PLAIN.port());
                Wire publisher = new Wire(PLAIN.port())) {
            assertThat(hear(port.connect().speaking(version), port.connect()))
                    .isEqualTo(hear(subscriber.speaking(version), publisher));
        }
    }

    private static List<Frame> hear(Wire subscriber, Wire publisher) {
        return List.of(
                subscriber.ask("SUBSCRIBE", "news"),
                subscriber.ask("PSUBSCRIBE", "ne*"),
                publisher.ask("PUBLISH", "news", "a\r\nb"),
                subscriber.read(),
                subscriber.read(),
                publisher.ask("PUBSUB", "NUMSUB", "news"),
                subscriber.ask("PING"));
    }

    @Test
    void textForPeopleIsVerbatimInVersion3() {
        Wire two = port.connect(), three = port.connect().speaking(3);
        for (String command : List.of("INFO server", "CLIENT INFO", "CLIENT LIST")) {
            assertThat(two.call(command.split(" "))).startsWith("$");
            assertThat(three.call(command.split(" "))).matches("(?s)=\\d+\r\ntxt:.*");
        }
    }
}
