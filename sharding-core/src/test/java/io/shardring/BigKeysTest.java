package io.shardring;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.shardring.testing.Site;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("servers")
class BigKeysTest {
    @RegisterExtension
    final Site site = new Site();

    private final Random random = new Random(7);

    @Test
    void theTwentyBiggestOfAllNodesAreFoundInOrderWithOrWithoutMemoryUsage() {
        Shardring ring = Site.fill(site.start(site.settings("abc").showKeys(true)));
        RedisCommands<String, String> redis = ring.connect().sync();
        // Each is a third bigger than the last, which the allocator's rounding cannot hide.
        IntStream.range(0, 22).forEach(i -> redis.set("blob:" + i, noise((int) (500 * Math.pow(1.34, i)))));
        redis.rpush("queue:7", noise(600_000));
        List<String> expected = IntStream.range(0, 20)
                .mapToObj(i -> i == 0 ? "queue:7" : "blob:" + (22 - i))
                .toList();

        BigKeys found = ring.findBigKeys(progress -> {});

        assertThat(found.state()).isEqualTo(BigKeys.State.DONE);
        assertThat(found.errors()).isEmpty();
        assertThat(found.scanned()).isEqualTo(Site.KEYS + 23).isEqualTo(found.total());
        assertThat(found.keys()).extracting(BigKeys.Key::key).isEqualTo(expected);
        assertThat(found.keys()).allSatisfy(key -> {
            assertThat(key.type()).isEqualTo(site.direct(key.node()).type(key.key()));
            assertThat(key.bytes()).isEqualTo(site.direct(key.node()).memoryUsage(key.key()));
        });

        site.addUser("abc", "managed", "+@all -memory");
        BigKeys dumped = site.start(site.settingsAs("managed", "abc")).findBigKeys(progress -> {});

        assertThat(dumped.errors()).isEmpty();
        assertThat(dumped.keys())
                .extracting(BigKeys.Key::key)
                .hasSize(20)
                .startsWith("queue:*")
                .containsOnly("queue:*", "blob:*");
        assertThat(dumped.keys().get(0).bytes()).isBetween(500_000L, 700_000L);
    }

    @Test
    void aNodeThatIsDownOrForbidsTheScanIsNamedAndTheOthersAreStillScanned() {
        site.addUser("ac", "app", "+@all");
        site.addUser("b", "app", "+@all -memory -dump");
        Shardring ring = Site.fill(site.start(site.settingsAs("app", "abc")));
        site.server("c").kill();

        BigKeys found = ring.findBigKeys(progress -> {});

        assertThat(found.errors()).hasSize(2);
        assertThat(found.errors().get(0)).contains("\"b\"", "MEMORY USAGE or DUMP");
        assertThat(found.errors().get(1)).contains("\"c\"");
        assertThat(found.scanned()).isEqualTo(site.server("a").keys().size());
        assertThat(found.keys()).extracting(BigKeys.Key::node).containsOnly("a");
    }

    private String noise(int length) {
        return random.ints(length, '!', '~')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
