package io.shardring.spring.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterImporterTest {
    private static final String NODES =
            Pattern.compile("<(.)>").matcher("""
            <b> 10.0.0.2:6379@16379 master - 0 1700000000000 2 connected 5461-9999 10001-16383
            <c> 10.0.1.1:6379@16379 slave <a> 0 1700000000000 1 connected
            <a> 10.0.0.1:6379@16379 myself,master - 0 0 1 connected 0-5460 10000
            <d> :0@0 master,fail,noaddr - 1700000000000 1700000000000 3 disconnected
            <e> 10.0.0.5:6379@16379 handshake - 1700000000000 0 0 disconnected
            """).replaceAll(id -> id.group(1).repeat(40));
    private static final String EXPECTED = """
            sharding:
              redis:
                revision: 1
                placement:
                  type: slots
                  hash: cluster
                nodes:
                  - name: 'node1'
                    url: '10.0.0.1:6379'
                    slots: '0-5460,10000'
                  - name: 'node2'
                    url: '10.0.0.2:6379'
                    slots: '5461-9999,10001-16383'
            """;

    private static Imported read(String text) {
        return ClusterImporter.read(Texts.input(text));
    }

    @Test
    void givesANodeForEachPrimaryWithSlotsAndNamesTheRest() {
        Imported imported = read(NODES);

        assertThat(imported.yaml()).isEqualTo(EXPECTED);
        assertThat(String.join("\n", imported.notes()))
                .contains("10.0.1.1:6379", "d".repeat(40), "10.0.0.5:6379", "cluster-enabled no");
    }

    @Test
    void readsEveryVersionsListingHoweverItWasSaved() {
        assertThat(Texts.savedForms(NODES))
                .map(form -> ClusterImporter.read(form).yaml())
                .containsOnly(EXPECTED);
        assertThat(List.of(
                        NODES.replace("@16379", ""),
                        NODES.replace("@16379", "@16379,,tls-port=0,shard-id=" + "f".repeat(40))
                                + "vars currentEpoch 3 lastVoteEpoch 0\n",
                        "10.0.0.1:6379> cluster nodes\n\"" + NODES.replace("\n", "\\n") + "\"\n10.0.0.1:6379> ",
                        "Warning: Using a password with '-a' or '-u' option may not be safe.\n" + NODES,
                        NODES + NODES.replace("myself,", "")))
                .map(text -> read(text).yaml())
                .containsOnly(EXPECTED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10.0.0.2:6379@16379,redis-1.example.com | redis-1.example.com:6379
            2001:db8::2:6379@16379                  | [2001:db8::2]:6379
            10.0.0.2:0@16379,,tls-port=6380         | rediss://10.0.0.2:6380
            """)
    void readsEachFormOfAddress(String address, String url) {
        assertThat(read(NODES.replace("10.0.0.2:6379@16379", address)).yaml()).contains("url: '" + url + "'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0-5460 10000  | 0-5460 10000 [7->-bbbb] | Line 3 has a slot that is migrating
            0-5460 10000  | 0-5460 10000 [7-<-bbbb] | Line 3 has a slot that is migrating
            0-5460 10000  | 0-5460                  | no node has the slots 10000
            0-5460 10000  | 0-5461 10000            | overlap
            0-5460 10000  | 0-5460 x                | slots on line 3
            myself,master | master,fail             | 10.0.0.1:6379 has failed
            10.0.0.1:     | :                       | has no address
            handshake - 1700000000000 | handshake   | Line 5 does not describe a node
            """)
    void refusesAClusterWhoseKeysCouldBeMissed(String good, String bad, String cause) {
        assertThatThrownBy(() -> read(NODES.replace(good, bad)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }
}
