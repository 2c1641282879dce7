package io.shardring.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RelayTest {
    @AutoClose
    private static final RedisServer SERVER = RedisServer.start();

    @AutoClose
    private final Relay relay = Relay.to(SERVER);

    @Test
    void aHeldRequestArrivesAfterItsSenderHasGoneAndOthersPassMeanwhile() throws IOException {
        Fault held = relay.hold(Traffic.REQUESTS.of("x").from("INCR"));
        try (Socket x = connect("x");
                Socket y = connect("y")) {
            send(x, "INCR held");
            held.awaitHit();
            send(y, "INCR held");
            expect(y, ":1");
        }
        held.lift();

        await().until(() -> SERVER.direct().get("held").equals("2"));
    }

    @Test
    void aSwallowedReplyNeverArrivesThoughItsCommandRan() throws IOException {
        try (Fault lost = relay.swallow(Traffic.REPLIES.from("INCR"));
                Socket x = connect("x")) {
            send(x, "INCR swallowed");
            lost.awaitHit();
            relay.cut();

            assertThat(x.getInputStream().read()).isEqualTo(-1);
            assertThat(SERVER.direct().get("swallowed")).isEqualTo("1");
        }
    }

    @Test
    void aDelayedReplyTakesAtLeastThatLong() throws IOException {
        try (Socket x = connect("x")) {
            relay.delay(Traffic.REPLIES, Duration.ofMillis(100));
            long start = System.nanoTime();
            send(x, "PING");
            expect(x, "+PONG");

            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(100));
        }
    }

    @Test
    void aRefusedRequestClosesItsConnectionAndDoesNotRun() throws IOException {
        relay.refuse(Traffic.REQUESTS.from("INCR"));
        try (Socket x = connect("x")) {
            send(x, "INCR refused");

            assertThat(x.getInputStream().read()).isEqualTo(-1);
            assertThat(SERVER.direct().get("refused")).isNull();
        }
    }

    private Socket connect(String name) throws IOException {
        Socket socket = new Socket("127.0.0.1", relay.port());
        send(socket, "*3\r\n$6\r\nCLIENT\r\n$7\r\nSETNAME\r\n$5\r\napp:" + name);
        expect(socket, "+OK");
        return socket;
    }

    private static void send(Socket socket, String line) throws IOException {
        socket.getOutputStream().write((line + "\r\n").getBytes(ISO_8859_1));
    }

    private static void expect(Socket socket, String line) throws IOException {
        assertThat(socket.getInputStream().readNBytes(line.length() + 2))
                .asString(ISO_8859_1)
                .isEqualTo(line + "\r\n");
    }
}
