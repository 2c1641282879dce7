package io.shardring.spring.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The listings have the fields of Codis 3.2's models. */
class CodisImporterTest {
    private static final String GROUPS = """
            [
              {"id": 1, "servers": [{"server": "10.0.0.1:6379", "datacenter": "a}\\"", "action": {}},
                                    {"server": "10.0.1.1:6379", "action": {"state": "synced"}}], "promoting": {}},
              {"id": 7, "servers": [{"server": "10.0.0.7:6379"}], "promoting": {}, "out_of_sync": false},
              {"id": 9, "servers": [{"server": "10.0.0.9:6379"}], "promoting": {}}
            ]
            """;
    private static final String MAPPINGS = slots(slot -> "\"group_id\":" + group(slot) + ",\"action\":{}");
    private static final String STATUS =
            slots(slot -> "\"backend_addr\":\"10.0.0.%1$d:6379\",\"backend_addr_group_id\":%1$d,\"forward_method\":1"
                    .formatted(group(slot)));
    private static final String STATS = """
            {"closed":false,"slots":%s,"group":{"models":%s,"stats":{"10.0.0.1:6379":{"stats":{"role":"master"}}}},
             "proxy":{"models":[{"id":1,"product_name":"demo"}],"stats":{}},
             "sentinels":{"model":{"servers":["10.0.2.1:26379"]},"masters":{"1":"10.0.0.1:6379"}}}
            """.formatted(MAPPINGS, GROUPS);
    private static final String EXPECTED = """
            sharding:
              redis:
                revision: 1
                placement:
                  type: slots
                  hash: codis
                nodes:
                  - name: 'group-1'
                    url: '10.0.0.1:6379'
                    slots: '0-499,900'
                  - name: 'group-7'
                    url: '10.0.0.7:6379'
                    slots: '500-899,901-1023'
            """;

    private static int group(int slot) {
        return slot < 500 || slot == 900 ? 1 : 7;
    }

    private static String slots(IntFunction<String> fields) {
        return IntStream.range(0, 1024)
                .mapToObj(slot -> "  {\"id\":" + slot + "," + fields.apply(slot) + "}")
                .collect(Collectors.joining(",\n", "[\n", "\n]\n"));
    }

    private static Imported read(String... texts) {
        return CodisImporter.read(Stream.of(texts).map(Texts::input).toList());
    }

    private static String withSlot5(String listing, String fields) {
        return listing.replaceFirst("\\{\"id\":5,.*", "{\"id\":5" + fields + "},");
    }

    @Test
    void everyKindOfListingGivesTheSameSettings() {
        assertThat(List.of(
                        read(STATUS),
                        read(STATUS, GROUPS),
                        read(GROUPS, MAPPINGS),
                        read(MAPPINGS.strip() + GROUPS),
                        read("$ codis-admin slots\n" + MAPPINGS + "$ codis-admin --list-group\n" + GROUPS),
                        read(STATS),
                        read("{\"version\":\"3.2\",\"model\":{\"product_name\":\"demo\"},\"stats\":" + STATS + "}"),
                        read("{\"slots\":" + MAPPINGS + ",\"group\":" + GROUPS + "}")))
                .map(Imported::yaml)
                .containsOnly(EXPECTED);
    }

    @Test
    void readsTheListingHoweverItWasSaved() {
        assertThat(Texts.savedForms(STATS))
                .map(form -> CodisImporter.read(List.of(form)).yaml())
                .containsOnly(EXPECTED);
    }

    @Test
    void namesReplicasSentinelsAndIdleGroups() {
        assertThat(String.join("\n", read(STATS).notes()))
                .contains("10.0.1.1:6379", "10.0.2.1:26379", "group-9", "product_auth");
    }

    @Test
    void refusesSlotsThatMoveOrAreOffline() {
        assertThatThrownBy(
                        () -> read(withSlot5(MAPPINGS, ",\"group_id\":1,\"action\":{\"state\":\"pending\"}"), GROUPS))
                .hasMessageContaining("slots 5 are moving");
        assertThatThrownBy(
                        () -> read(
                                withSlot5(
                                        STATUS,
                                        ",\"backend_addr\":\"10.0.0.7:6379\",\"backend_addr_group_id\":7,\"migrate_from\":\"10.0.0.1:6379\"")))
                .hasMessageContaining("slots 5 are moving");
        assertThatThrownBy(() -> read(withSlot5(MAPPINGS, ",\"group_id\":0,\"action\":{}"), GROUPS))
                .hasMessageContaining("slots 5 are offline");
        assertThatThrownBy(() -> read(withSlot5(STATUS, ""))).hasMessageContaining("slots 5 are offline");
    }

    @Test
    void refusesListingsThatAreIncompleteOrDisagree() {
        assertThatThrownBy(() -> read(MAPPINGS)).hasMessageContaining("--list-group");
        assertThatThrownBy(() -> read(GROUPS)).hasMessageContaining("--slots-status");
        assertThatThrownBy(() -> read("connection refused")).hasMessageContaining("no JSON");
        assertThatThrownBy(() -> read(STATUS.substring(0, 5000))).hasMessageContaining("cut short");
        assertThatThrownBy(() -> read(STATUS.replaceFirst(".*\"id\":5,.*", "")))
                .hasMessageContaining("no node has the slots 5");
        assertThatThrownBy(() -> read(STATUS, GROUPS.replace("10.0.0.7", "10.0.0.8")))
                .hasMessageContaining("primary of group 7");
        assertThatThrownBy(() -> read(STATS.replace("\"1\":\"10.0.0.1", "\"1\":\"10.0.1.1")))
                .hasMessageContaining("primary of group 1");
        assertThatThrownBy(() ->
                        read(STATUS, GROUPS.replace("\"promoting\": {}", "\"promoting\": {\"state\": \"prepared\"}")))
                .hasMessageContaining("promoting");
    }
}
