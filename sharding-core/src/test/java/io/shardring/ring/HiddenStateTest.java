package io.shardring.ring;

import static io.shardring.testing.Site.assertFilled;
import static io.shardring.testing.Site.awaitRevision;
import static io.shardring.testing.Site.fill;
import static io.shardring.testing.Site.filledKeys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lettuce.core.ScanIterator;
import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.Shardring;
import io.shardring.error.CommandRefusedException;
import io.shardring.testing.Site;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Users see nothing of what the ring keeps on its nodes, and do not pay for it. */
@Tag("servers")
class HiddenStateTest {
    private static final String LIBRARY = "#!lua name=mine\nredis.register_function('one', function() return 1 end)";

    @RegisterExtension
    final Site site = new Site();

    private RedisCommands<String, String> afterAMove() {
        Shardring ring = site.start("ab");
        site.reshard(ring, "abc");
        return ring.connect().sync();
    }

    @Test
    void anEmptyRingLooksEmpty() {
        RedisCommands<String, String> redis = afterAMove();

        assertThat(redis.keys("*")).isEmpty();
        assertThat(ScanIterator.scan(redis).stream()).isEmpty();
        assertThat(redis.randomkey()).isNull();
        assertThat(redis.dbsize()).isZero();
        assertThat(redis.info("keyspace")).doesNotContainPattern("keys=[1-9]");
        assertThatThrownBy(() -> redis.del("__ring__:record")).isInstanceOf(CommandRefusedException.class);
    }

    @Test
    void aRingWithOneKeyShowsOnlyThatKey() {
        RedisCommands<String, String> redis = afterAMove();
        redis.set("only", "v");

        assertThat(Stream.generate(redis::randomkey).limit(30)).containsOnly("only");
        assertThat(redis.dbsize()).isOne();
        assertThat(redis.info("keyspace")).contains("db0:keys=1,");
    }

    @Test
    void functionListAndDumpShowNoRingsBackup() {
        assumeTrue(site.server("a").majorVersion() >= 7, "Functions");
        RedisCommands<String, String> redis = afterAMove();
        site.start(site.settings("ab").database(1));
        redis.functionLoad(LIBRARY);

        byte[] dump = redis.functionDump();

        assertThat(redis.functionList())
                .extracting(library -> library.get("library_name"))
                .containsExactly("mine");
        site.direct("d").functionRestore(dump);
        assertThat(site.direct("d").functionList())
                .extracting(library -> library.get("library_name"))
                .containsExactly("mine");
        assertThat(site.direct("a").functionList()).hasSize(3);
    }

    @Test
    void withNoMoveRunningACommandIsExactlyOneRedisCommand() {
        RedisCommands<String, String> redis = afterAMove();
        site.servers().all().forEach(server -> server.direct().configResetstat());

        filledKeys().subList(0, 300).forEach(redis::incr);

        Map<String, Long> calls = site.servers().all().stream()
                .flatMap(server -> Pattern.compile("cmdstat_(\\w+).*?:calls=(\\d+)")
                        .matcher(server.direct().info("commandstats"))
                        .results())
                .collect(Collectors.toMap(stat -> stat.group(1), stat -> Long.valueOf(stat.group(2)), Long::sum));
        assertThat(calls.remove("incr")).isEqualTo(300);
        // The rest is the polling of the record, which depends on time and not on calls.
        assertThat(calls)
                .allSatisfy((command, count) -> assertThat(count).as(command).isLessThan(100));
    }

    @Test
    void ringsInTwoDatabasesOfTheSameServersDoNotDisturbEachOther() {
        Shardring still = fill(site.start(site.settings("abc").database(1)));
        Shardring moving = fill(site.start(site.settings("ab").database(11).revision(3)));
        moving.close();
        RedisCommands<String, String> redis = still.connect().sync();
        redis.watch("key:1");

        moving = site.start(site.settings("bcd").database(11).revision(4));
        awaitRevision(moving, 4);

        assertFilled(moving);
        moving.connect().sync().flushdb();
        redis.multi();
        redis.get("key:1");
        assertThat(redis.exec()).containsExactly("key:1");
        assertThat(still.status().epoch()).isOne();
        assertFilled(still);
    }
}
