package io.shardring.ring;

import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.node;
import static io.shardring.testing.TestRing.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lettuce.core.FlushMode;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.reshard.ReshardRequest;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ReshardOverrides;
import io.shardring.testing.Site;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The record's stored form, and what it outlasts. */
@Tag("servers")
class RecordTest {
    private static final String KEY = "__ring__:record";

    @RegisterExtension
    final Site site = new Site();

    private String record(String node) {
        return site.direct(node).hget(KEY, "record");
    }

    private void assumeFunctions() {
        assumeTrue(site.server("a").majorVersion() >= 7, "The backup is a function library");
    }

    private List<String> backups(String node) {
        return site.direct(node).functionList().stream()
                .map(library -> (String) library.get("library_name"))
                .toList();
    }

    @Test
    void formatOneIsStoredAsThisText() {
        Shardring ring = site.startSlow("ab");
        List<NodeSettings> nodes = List.of(
                node("a", site.server("a")), node("c d,é", site.server("c")).weighted(2));
        ring.resharding()
                .reshard(new ReshardRequest(
                        nodes, PlacementSettings.DEFAULTS.withVirtualNodes(50), 4, ReshardOverrides.NONE));

        assertThat(record("a").replaceFirst("ring=[-0-9a-f]{36} ", "ring=ID "))
                .isEqualTo("format=1 ring=ID epoch=3 phase=MOVING revision=4 from-revision=1"
                        + " from=ring,xxh3,1000,a:1,b:1 to=ring,xxh3,50,a:1,c+d%2C%C3%A9:2"
                        + " addresses=a:127.0.0.1%3A" + site.server("a").port()
                        + ",b:127.0.0.1%3A" + site.server("b").port()
                        + ",c+d%2C%C3%A9:127.0.0.1%3A" + site.server("c").port()
                        + " lost= flags=");
        assertThat(site.direct("a").hgetall(KEY))
                .containsOnlyKeys("record", "stamp", "node", "address")
                .containsEntry("stamp", "3:" + Integer.toHexString(record("a").hashCode()))
                .containsEntry("node", "a")
                .containsEntry("address", site.server("a").address());
    }

    private void writeLaterFormat(String node) {
        String later = record(node).replace("format=1", "format=2").replace("epoch=1", "epoch=2");
        site.direct(node).hset(KEY, Map.of("record", later, "stamp", "2:0"));
    }

    @Test
    void aLaterFormatStopsTheStartAndIsLeftAlone() {
        site.start("ab").close();
        writeLaterFormat("b");

        assertThatThrownBy(() -> site.start("ab"))
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContaining("not in format 1");
        assertThat(record("b")).startsWith("format=2");
    }

    @Test
    void aRunningInstanceStopsUsingANodeThatHoldsALaterFormat() {
        RedisCommands<String, String> redis = site.start("a").connect().sync();

        writeLaterFormat("a");

        eventually()
                .untilAsserted(() -> assertThatThrownBy(() -> redis.get("k")).hasMessageContaining("format 1"));
        assertThat(record("a")).startsWith("format=2");
    }

    @Test
    void twoRecordsOfOneEpochStopAllService() {
        Shardring ring = site.start("ab");

        site.direct("b").hset(KEY, Map.of("record", record("b").replace("b:1 ", "b:2 "), "stamp", "1:0"));

        eventually().untilAsserted(() -> assertThat(ring.refusal()).contains("another record of epoch 1"));
    }

    @Test
    void aFlushThroughTheRingNeverTakesTheRecord() {
        Shardring ring = fill(site.start("ab"));
        String before = record("a");

        ring.connect().sync().flushall();
        ring.connect().sync().flushdb(FlushMode.ASYNC);
        ring.close();

        assertThat(List.of(record("a"), record("b"))).containsOnly(before);
        assertThat(site.server("a").keys()).isEmpty();
    }

    @Test
    void aRunningInstancePutsTheRecordBackAfterEveryNodeIsFlushedDirectly() {
        site.start("ab");
        String before = record("a");

        site.direct("a").flushall();
        site.direct("b").flushall();

        eventually()
                .untilAsserted(() ->
                        assertThat(Arrays.asList(record("a"), record("b"))).containsOnly(before));
    }

    @Test
    void aNodeThatRestartsEmptyGetsTheRecordAgain() {
        Shardring ring = site.start("ab");
        site.reshard(ring, "abc");

        site.server("a").restart();

        eventually().untilAsserted(() -> assertThat(record("a")).isEqualTo(record("b")));
        assertThat(site.direct("a").hget(KEY, "node")).isEqualTo("a");
        eventually().ignoreExceptions().untilAsserted(() -> fill(ring));
        site.assertIntact(ring);
    }

    @Test
    void theRecordComesBackAfterEviction() {
        site.start("a");
        String before = record("a");

        site.direct("a").configSet(Map.of("maxmemory-policy", "allkeys-random"));
        site.direct("a").configSet("maxmemory", "1");
        eventually().until(() -> !site.server("a").info("evicted_keys").equals("0"));
        site.direct("a").configSet("maxmemory", "0");

        eventually().untilAsserted(() -> assertThat(record("a")).isEqualTo(before));
    }

    @Test
    void theBackupOutlastsAFlushWhileNoInstanceRuns() {
        assumeFunctions();
        Shardring ring = site.start("a");
        site.reshard(ring, "ab");
        ring.close();
        String before = record("a");
        assertThat(backups("a")).containsExactly("__ring___0_4");
        site.direct("a").flushall();
        site.direct("b").flushall();

        site.assertIntact(fill(site.start("a")));

        assertThat(List.of(record("a"), record("b"))).containsOnly(before);
    }

    @Test
    void theBackupOutlastsAFunctionFlushThroughTheRing() {
        assumeFunctions();

        site.start("ab").connect().sync().functionFlush(FlushMode.SYNC);

        eventually()
                .untilAsserted(
                        () -> assertThat(List.of(backups("a"), backups("b"))).containsOnly(List.of("__ring___0_1")));
    }

    @Test
    void aRingIsForgottenOnceItsKeysAndBackupAreDeleted() {
        Shardring ring = site.start("a");
        site.reshard(ring, "ab");
        ring.close();

        for (String node : List.of("a", "b")) {
            site.direct(node).del(KEY, "__ring__:control");
            if (site.server(node).majorVersion() >= 7) {
                site.direct(node).functionFlush(FlushMode.SYNC);
            }
        }

        Shardring other = fill(site.start("bc"));
        assertThat(other.status().revision()).isEqualTo(1);
        site.assertIntact(other);
    }
}
