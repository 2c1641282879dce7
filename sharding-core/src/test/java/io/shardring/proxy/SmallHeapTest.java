package io.shardring.proxy;

import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.testing.RedisServer;
import io.shardring.testing.RedisServers;
import io.shardring.testing.SmallJvm;
import io.shardring.testing.TestRing;
import io.shardring.testing.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One port with a heap of 64 MB, so its clients share 16 MB. A request may take 4 MB, and a client has to wait once it
 * leaves 4 MB unread. Set {@code -Dpipe.megabytes} to pipe more.
 */
class SmallHeapTest {
    private static final int MB = 1 << 20;

    @RegisterExtension
    static final RedisServers SERVERS = RedisServers.start(3);

    private static SmallJvm jvm;
    private static int port;

    private final List<Wire> clients = new ArrayList<>();
    private final Wire bystander = connect();

    @BeforeAll
    static void start() throws IOException {
        String nodes = SERVERS.all().stream().map(RedisServer::address).collect(Collectors.joining(","));
        jvm = new SmallJvm(64, PortApplication.class, nodes);
        port = Integer.parseInt(jvm.ask("port"));
    }

    @AfterAll
    static void itClosesWithNothingLeaked() throws IOException {
        try (SmallJvm closing = jvm) {
            closing.assertEndsWell();
        }
    }

    @AfterEach
    void othersAreStillServed() {
        clients.stream().skip(1).forEach(Wire::vanish);
        eventually().until(() -> clientList().lines().count() == 1);
        assertThat(bystander.call("FLUSHDB")).isEqualTo("+OK\r\n");
        bystander.close();
    }

    private Wire connect() {
        clients.add(new Wire(port));
        return clients.get(clients.size() - 1);
    }

    private String clientList() {
        return bystander.ask("CLIENT", "LIST").body();
    }

    private long largest(String field) {
        Matcher figures = Pattern.compile(" " + field + "=(\\d+)").matcher(clientList());
        return figures.results()
                .mapToLong(figure -> Long.parseLong(figure.group(1)))
                .max()
                .orElseThrow();
    }

    private static CompletableFuture<Void> inBackground(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    @Test
    void setsArePipedInWithNoReplyRead() {
        int batches = Integer.getInteger("pipe.megabytes", 256);
        String batch = IntStream.range(0, 64)
                .mapToObj(i -> Wire.encode("SET", "k" + i, "v".repeat(MB / 64)))
                .collect(Collectors.joining());
        Wire client = connect();

        IntStream.range(0, batches).forEach(i -> client.write(batch));

        assertThat(Stream.generate(client::next).limit(64L * batches)).containsOnly("+OK\r\n");
    }

    @Test
    void thePortStopsReadingAClientThatReadsNothingAndGoesOnWhenItDoes() {
        String value = "v".repeat(1000),
                batch = Wire.encode("SET", "k", value, "GET").repeat(1000);
        bystander.call("SET", "k", value);
        Wire client = connect();
        AtomicLong written = new AtomicLong();
        CompletableFuture<Void> writing = inBackground(() -> {
            while (written.getAndIncrement() < 80) {
                client.write(batch);
            }
        });

        eventually().until(() -> largest("omem") > 3 * MB && largest("qbuf") > MB && largest("oll") == 0);
        assertThat(bystander.call("STRLEN", "k")).isEqualTo(":1000\r\n");
        assertThat(writing).isNotDone();

        assertThat(Stream.generate(client::next).limit(80_000).allMatch(Wire.bulk(value)::equals))
                .isTrue();
        writing.join();
    }

    @Test
    void aPipelineWhoseRepliesExceedTheHeapCanBeWrittenBeforeAnyIsRead() {
        String value = "v".repeat(2000);
        bystander.call("SET", "k", value);
        Wire client = connect().write(Wire.encode("GET", "k").repeat(50_000));

        assertThat(Stream.generate(client::next).limit(50_000).allMatch(Wire.bulk(value)::equals))
                .isTrue();
    }

    @Test
    void largeValuesPassInBothDirections() {
        String value = "0123456789abcde\n".repeat(3 * MB / 16);
        Wire client = connect();

        IntStream.range(0, 20).forEach(i -> client.send("SET", "k" + i, value));
        assertThat(Stream.generate(client::next).limit(20)).containsOnly("+OK\r\n");
        client.call("GET", "k0");
        IntStream.range(0, 20).forEach(i -> client.send("GET", "k" + i));
        assertThat(Stream.generate(client::next).limit(20).allMatch(Wire.bulk(value)::equals))
                .isTrue();
    }

    @Test
    void aPipelineThatOvershootsTheBacklogIsStillAnswered() {
        String value = "v".repeat(3 * MB);
        bystander.call("SET", "k", value);
        Wire client = connect();
        IntStream.range(0, 50).forEach(i -> client.call("PING"));

        client.write("GET k\r\n".repeat(4) + "PING\r\n");

        eventually().until(() -> largest("omem") > 8 * MB && largest("oll") == 0);
        assertThat(Stream.generate(client::next).limit(4).allMatch(Wire.bulk(value)::equals))
                .isTrue();
        assertThat(client.next()).isEqualTo("+PONG\r\n");
    }

    @Test
    void aLargeWriteBehindABlockedCommandTakesNoRoomFromOthers() {
        Wire blocked = connect().send("BLPOP", "{k}q", "0");
        inBackground(() -> blocked.send("SET", "k", "v".repeat(5 * MB / 2)));
        eventually().until(() -> largest("qbuf") >= MB);

        assertThat(bystander.call("RPUSH", "{k}q", "job")).isEqualTo(":1\r\n");
        assertThat(blocked.next() + blocked.next()).isEqualTo(Wire.encode("{k}q", "job") + "+OK\r\n");
    }

    @Test
    void aRequestWithManyShortKeysRunsOrIsRefused() {
        String keys =
                IntStream.range(0, 100_000).mapToObj(i -> Wire.bulk("" + i)).collect(Collectors.joining());

        assertThat(connect().write("*100001\r\n$4\r\nMGET\r\n" + keys).read().elements())
                .hasSize(100_000);
        assertThat(connect().write("*500001\r\n").next()).containsPattern("the limit is \\d+ arguments");
    }

    @Test
    void aSubscriberThatReadsNothingIsClosedAndAnotherMissesNothing() throws IOException {
        Wire slow = connect(), quick = connect();
        slow.call("SUBSCRIBE", "news");
        quick.call("SUBSCRIBE", "news");
        String message = "m".repeat(MB / 16);

        for (int i = 0; i < 500; i++) {
            bystander.call("PUBLISH", "news", message);
            assertThat(quick.next()).isEqualTo(Wire.encode("message", "news", message));
        }

        assertThat(slow.rest()).hasSizeLessThan(500);
        assertThat(jvm.log()).contains("bytes of messages unread");
    }

    @Test
    void whenUnfinishedRequestsUseUpTheBudgetTheLargestAreClosed() throws IOException {
        String unfinished = Wire.encode("SET", "k", "v".repeat(3 * MB)).substring(0, 2 * MB);

        TestRing.inParallel(Stream.generate(this::connect)
                .limit(40)
                .map(client -> (Supplier<?>) () -> {
                    try {
                        return client.write(unfinished);
                    } catch (UncheckedIOException closed) {
                        return closed;
                    }
                })
                .toArray(Supplier[]::new));

        eventually().until(() -> clientList().lines().count() <= 9);
        assertThat(jvm.log()).contains("clients together hold more than");
    }

    @Test
    void announcedLengthsTakeNoMemoryAndClientsThatLeaveLeaveNoSocket() throws IOException {
        bystander.call("DBSIZE");
        int before = Integer.parseInt(jvm.ask("files"));
        for (int i = 0; i < 100; i++) {
            connect().write(i % 10 == 0 ? "SUBSCRIBE news\r\n" : "*100000\r\n$3000000\r\nx");
        }
        eventually().until(() -> clientList().split("qbuf=[1-9]| sub=1").length == 101);

        while (clients.size() > 1) {
            clients.remove(1).close();
        }

        eventually().pollInterval(Duration.ofMillis(20)).until(() -> Integer.parseInt(jvm.ask("files")) <= before);
    }
}
