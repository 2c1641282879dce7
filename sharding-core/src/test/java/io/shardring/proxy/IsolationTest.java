package io.shardring.proxy;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.testing.TestRing;
import io.shardring.testing.Wire;
import java.net.ConnectException;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What one client does, or how it leaves, is nothing to the others. */
class IsolationTest {
    @RegisterExtension
    static final TestRing RING = new TestRing();

    @AutoClose
    private final TestPort port = new TestPort(RING);

    @Test
    void aBlockedClientHoldsBackOnlyItsOwnLaterCommands() {
        Wire blocked = port.connect().write("SET {q}k before\r\nBLPOP q 0\r\nSET {q}k after\r\nPING\r\n");
        Wire other = port.connect();
        assertThat(blocked.next()).isEqualTo("+OK\r\n");
        port.awaitBlocked(1);

        assertThat(other.call("GET", "{q}k")).isEqualTo(Wire.bulk("before"));
        assertThat(other.call("DBSIZE")).isEqualTo(":1\r\n");
        other.call("RPUSH", "q", "job");

        assertThat(blocked.next() + blocked.next() + blocked.next())
                .isEqualTo(Wire.encode("q", "job") + "+OK\r\n+PONG\r\n");
    }

    @Test
    void aTransactionIsUnseenUntilExecAndAnotherClientsWriteAbortsIt() {
        Wire first = port.connect(), second = port.connect().speaking(3), other = port.connect();
        for (Wire watcher : new Wire[] {first, second}) {
            watcher.call("WATCH", "k");
            watcher.call("MULTI");
            assertThat(watcher.call("INCR", "k")).isEqualTo("+QUEUED\r\n");
        }

        assertThat(other.call("GET", "k")).isEqualTo("$-1\r\n");
        assertThat(other.call("EXEC")).isEqualTo("-ERR EXEC without MULTI\r\n");
        assertThat(other.call("UNWATCH")).isEqualTo("+OK\r\n");
        assertThat(first.call("EXEC")).isEqualTo("*1\r\n:1\r\n");
        assertThat(second.call("EXEC")).isEqualTo("_\r\n");
    }

    static Stream<Named<Consumer<Wire>>> waysToLeave() {
        return Stream.of(
                Named.of("close", Wire::close),
                Named.of("reset", Wire::vanish),
                Named.of("half-close", Wire::endRequests));
    }

    @ParameterizedTest
    @MethodSource("waysToLeave")
    void aBlockedClientThatLeavesTakesNoElementAndRunsNothingMore(Consumer<Wire> leave) {
        Wire client = port.connect().write("BLPOP q 0\r\n" + "INCR later\r\n".repeat(50_000));
        port.awaitBlocked(1);

        leave.accept(client);
        port.awaitBlocked(0);

        RING.redis().rpush("q", "job");
        assertThat(RING.redis().keys("*")).containsExactly("q");
    }

    @ParameterizedTest
    @MethodSource("waysToLeave")
    void aClientThatLeavesDropsItsTransactionAndSubscriptions(Consumer<Wire> leave) {
        Wire client = port.connect().speaking(3), other = port.connect();
        client.call("SUBSCRIBE", "news");
        client.call("WATCH", "k");
        client.call("MULTI");
        client.call("SET", "k", "v");

        leave.accept(client.write("*1\r\n$4\r\nEXEC"));

        eventually().until(() -> RING.total("pubsub_channels") == 0);
        assertThat(other.ask("CLIENT", "LIST").body().lines()).hasSize(1);
        assertThat(RING.redis().exists("k")).isZero();
    }

    @Test
    void aClientIsDescribedInAsciiDigitsInAnyLocale() {
        Locale usual = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("ar-EG"));
        try {
            assertThat(port.connect().ask("CLIENT", "INFO").body())
                    .contains(" db=0 ")
                    .isASCII();
        } finally {
            Locale.setDefault(usual);
        }
    }

    @Test
    void aHalfClosedClientGetsAllItsReplies() {
        Wire client = port.connect().write("INCR k\r\n".repeat(5000)).endRequests();

        assertThat(client.rest()).hasSize(5000).last().hasToString(":5000\r\n");
    }

    @Test
    void aHalfClosedClientGetsTheRepliesBeforeItsBlockingCommand() {
        Wire client = port.connect().write("INCR k\r\nBLPOP q 0\r\n").endRequests();

        assertThat(client.rest()).first().hasToString(":1\r\n");
    }

    @Test
    void closingAnswersWhatIsInFlightAndLeavesNothingOnTheNodes() {
        RedisProxy proxy = port.open(TestPort.DEFAULTS);
        Wire idle = port.connect().speaking(2), subscriber = port.connect(), watcher = port.connect();
        Wire blocked = port.connect().send("BLPOP", "q", "0");
        subscriber.call("SUBSCRIBE", "news");
        port.awaitBlocked(1);
        RING.servers().get("a").direct().clientPause(300);
        Wire busy = port.connect().send("INCR", RING.keyOn("a", "k"));
        eventually().until(() -> watcher.call("CLIENT", "LIST").split("oll=1").length == 3);

        proxy.close();

        assertThat(busy.rest()).hasToString("[:1\r\n]");
        assertThat(blocked.rest()).singleElement().asString().startsWith("-ERR BLPOP got no answer");
        assertThat(idle.rest()).isEmpty();
        assertThat(subscriber.rest()).isEmpty();
        port.awaitBlocked(0);
        eventually().until(() -> RING.total("pubsub_channels") == 0);
        assertThatThrownBy(port::connect).hasRootCauseInstanceOf(ConnectException.class);
        assertThat(RING.redis().ping()).isEqualTo("PONG");
    }
}
