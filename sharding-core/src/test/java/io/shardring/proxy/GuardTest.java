package io.shardring.proxy;

import static io.shardring.proxy.TestPort.DEFAULTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.command.CommandSpec;
import io.shardring.command.CommandTable;
import io.shardring.command.Kind;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ProxySettings;
import io.shardring.testing.TestRing;
import io.shardring.testing.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the port refuses, and its limits. */
class GuardTest {
    private static final String PASSWORD = "p@ss w\u00f6rd";
    private static final String ON_THE_WIRE = "p@ss w\u00c3\u00b6rd";

    @RegisterExtension
    static final TestRing RING = new TestRing();

    @AutoClose
    private final TestPort port = new TestPort(RING);

    @Test
    void commandsThatAdministerAServerOrNameTheRingsKeysAreRefused() {
        Wire client = port.connect();
        List<String> keys = RING.storedKeys();
        String commands = """
                SHUTDOWN NOSAVE, DEBUG SLEEP 0, REPLICAOF NO ONE, SLAVEOF NO ONE, FAILOVER ABORT, MODULE LIST, ACL LIST,
                ACL WHOAMI, MIGRATE, MONITOR, SYNC, SAVE, BGSAVE, BGREWRITEAOF, SWAPDB 0 1, SLOWLOG GET, PFDEBUG GETREG k,
                CLIENT KILL ID 1, CLIENT PAUSE 1, CLIENT REPLY OFF, CLIENT TRACKING ON, SCRIPT DEBUG YES, CONFIG REWRITE,
                config set maxmemory 1, CONFIG SET notify-keyspace-events KEA maxmemory 1, CONFIG GET *,
                CONFIG GET save requirepass, GET __ring__:record, DEL k __ring__:record, RENAME k __ring__:record,
                WATCH __ring__:record, EVAL return(1) 1 __ring__:record, EVAL return(ARGV) 1 k __ring__:record, MONITOR\0""";
        for (String command : commands.split(",\\s")) {
            assertThat(client.call(command.split(" ")))
                    .as(command)
                    .containsPattern("^-ERR .*(refused|the ring itself)");
        }
        assertThat(client.call("KEYS", "*")).isEqualTo("*0\r\n");
        assertThat(RING.storedKeys()).isEqualTo(keys);
        assertThat(RING.total("maxmemory")).isZero();
    }

    @Test
    void aRefusedCommandSpoilsItsTransaction() {
        Wire client = port.connect().write("MULTI\r\nSET k v\r\nSAVE\r\nEXEC\r\nEXISTS k\r\nQUIT\r\n");

        assertThat(client.rest().toString()).matches("(?s).*QUEUED.*-ERR SAVE is refused.*-EXECABORT .*SAVE.*:0.*");
    }

    @Test
    void flushallSparesTheNodesOtherDatabases() {
        try (Wire node = new Wire(RING.servers().get("a").port())) {
            node.call("SELECT", "1");
            node.call("SET", "other", "kept");

            assertThat(port.connect().call("FLUSHALL")).isEqualTo("+OK\r\n");
            assertThat(node.call("GETDEL", "other")).isEqualTo(Wire.bulk("kept"));
        }
    }

    @Test
    void anHttpRequestIsHungUpOnBeforeItsBodyRuns() {
        for (String head : List.of("POST / HTTP/1.1", "PUT / HTTP/1.1\r\nHost: localhost")) {
            assertThat(port.connect().write(head + "\r\n\r\nSET k v\r\n").rest())
                    .isEmpty();
        }
        assertThat(RING.redis().exists("k")).isZero();
    }

    @Test
    void everyCommandWithAnyArgumentsGetsOneReply() {
        Random random = new Random(Long.getLong("seed", 1));
        List<String> words =
                List.of("", "0", "1", "2", "-1", "99999999999999999999", "k", "{k}2", "*", "STREAMS", "BY", "STORE");
        Set<Kind> waiting = Set.of(Kind.BLOCKING, Kind.SUBSCRIBE);
        Wire client = port.connect();
        for (CommandSpec row : CommandTable.rows()) {
            if (waiting.contains(row.kind()) || row.name().matches("QUIT|POST|HOST:|WAIT.*")) {
                continue;
            }
            for (int i = 0; i < 12; i++) {
                List<String> command = new ArrayList<>(List.of(row.name().split(" ")));
                random.ints(i / 2, 0, words.size()).forEach(word -> command.add(words.get(word)));
                String reply = client.call(command.toArray(String[]::new));
                assertThat(reply).as("%s", command).doesNotContainPattern("^-.*(java\\.|null|bounds|unavailable)");
            }
            assertThat(client.call("RESET")).as(row.name()).isEqualTo("+RESET\r\n");
        }
    }

    @Test
    void nothingRunsBeforeTheRightPasswordAndNoErrorRepeatsOne() {
        port.open(DEFAULTS.withPassword(PASSWORD));
        Wire client = port.connect();

        for (String command : List.of("SET k v", "PING", "MULTI", "SUBSCRIBE a", "HELLO 3", "CLIENT LIST", "NOSUCH")) {
            assertThat(client.call(command.split(" "))).startsWith("-NOAUTH ");
        }
        assertThat(List.of(
                        client.call("AUTH", ON_THE_WIRE + "x"),
                        client.call("AUTH", ""),
                        client.call("AUTH", "bob", ON_THE_WIRE),
                        client.call("AUTH", ON_THE_WIRE, "default"),
                        client.call("HELLO", ON_THE_WIRE),
                        client.call("HELLO", "3", ON_THE_WIRE),
                        client.call("HELLO", "3", "AUTH", ON_THE_WIRE),
                        client.call("GET", "k")))
                .allSatisfy(reply -> assertThat(reply).startsWith("-").doesNotContain("p@ss"));
        assertThat(client.call("AUTH", ON_THE_WIRE)).isEqualTo("+OK\r\n");
        assertThat(client.call("GET", "k")).isEqualTo("$-1\r\n");
        assertThat(client.call("RESET")).isEqualTo("+RESET\r\n");
        assertThat(client.call("GET", "k")).startsWith("-NOAUTH ");
        assertThat(DEFAULTS.withPassword(PASSWORD).toString()).doesNotContain("p@ss");
    }

    @Test
    void requestsAreSmallUntilTheLoginWhichMayShareTheirPacket() {
        port.open(DEFAULTS.withPassword(PASSWORD));
        String large = Wire.encode("SET", "k", "v".repeat(20_000));

        assertRejected(large, "16384 bytes");
        assertRejected("*11\r\n", "10 arguments");
        assertRejected("x".repeat(20_000), "too big inline request");
        Wire client = port.connect().write(Wire.encode("HELLO", "3", "AUTH", "default", ON_THE_WIRE) + large);
        assertThat(client.next()).startsWith("%");
        assertThat(client.next()).isEqualTo("+OK\r\n");
    }

    @Test
    void aRequestPastALimitEndsOnlyItsConnection() {
        port.open(DEFAULTS.withLimits(10, 100_000, 1 << 20));
        Wire bystander = port.connect();
        assertThat(bystander.call("SET", "k", "v".repeat(99_900))).isEqualTo("+OK\r\n");

        assertRejected("*1000001\r\n", "arguments");
        assertRejected("*1\r\n$100000\r\n", "100000 bytes");
        assertRejected("*9999\r\n" + Wire.bulk("key:1").repeat(9999), "100000 bytes");
        assertRejected("x".repeat(70_000), "too big inline request");
        assertRejected("MULTI\r\n" + "DEL k\r\n".repeat(1000) + "EXEC\r\n", "100000 bytes for a transaction");
        assertRejected("WATCH k\r\nEXEC\r\n".repeat(1000), "100000 bytes for a transaction");
        assertThat(bystander.call("STRLEN", "k")).isEqualTo(":99900\r\n");
    }

    @Test
    void aClientThatWritesAllOfAnOversizedRequestStillReadsTheReason() {
        port.open(DEFAULTS.withLimits(10, 100_000, 1 << 20));

        assertRejected(Wire.encode("SET", "k", "v".repeat(16 << 20)), "100000 bytes");
    }

    private void assertRejected(String bytes, String reason) {
        try (Wire client = port.connect()) {
            assertThat(client.write(bytes).rest())
                    .last()
                    .asString()
                    .startsWith("-ERR Protocol error: ")
                    .contains(reason);
        }
    }

    @Test
    void aClientPastTheLimitIsTurnedAwayUntilAnotherLeaves() {
        port.open(DEFAULTS.withLimits(2, 1000, 1000));
        Wire first = port.connect().speaking(2), second = port.connect().speaking(2);

        assertThat(port.connect().rest()).hasToString("[-ERR max number of clients reached\r\n]");
        first.send("QUIT").rest();
        assertThat(port.connect().call("PING")).isEqualTo("+PONG\r\n");
        assertThat(second.call("PING")).isEqualTo("+PONG\r\n");
    }

    @Test
    void badSettingsStopTheStartAndNameTheSetting() {
        // On a port that is taken, so that nothing could listen beyond loopback even if the check were broken.
        ProxySettings taken = ProxySettings.onPort(port.number());
        assertRefused(taken.withAddress("0.0.0.0"), "proxy.password");
        assertRefused(taken.withAddress("0.0.0.0").withPassword(""), "proxy.password");
        assertRefused(taken, "proxy.port");
        assertThatThrownBy(() -> ProxySettings.onPort(65536)).hasMessageContaining("proxy.port");
        assertThatThrownBy(() -> DEFAULTS.withLimits(0, 1, 1)).hasMessageContaining("proxy.max-connections");
        assertThatThrownBy(() -> DEFAULTS.withLimits(1, 1L << 30, 1)).hasMessageContaining("proxy.request-limit");
        assertThatThrownBy(() -> DEFAULTS.withLimits(1, 1, 0)).hasMessageContaining("proxy.backlog-limit");
    }

    private static void assertRefused(ProxySettings settings, String setting) {
        assertThatThrownBy(() -> RING.ring().openProxy(settings).close())
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContaining(setting);
    }
}
