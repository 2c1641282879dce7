package io.shardring.spring.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompareCommandTest {
    private static final int SKEW_AFTER = 1;
    private static final int MOVED = 2;
    private static final int NEEDLESSLY = 3;

    private static String keys(int count) {
        return IntStream.range(0, count).mapToObj(id -> "user:" + id + "\n").collect(Collectors.joining());
    }

    private static String row(Run run, String title) {
        return run.out()
                .lines()
                .filter(line -> line.startsWith("  " + title + "  "))
                .findFirst()
                .orElseThrow()
                .substring(title.length() + 2)
                .strip();
    }

    private static List<Double> figures(Run run, String title) {
        return Stream.of(row(run, title).split("%? +|%")).map(Double::valueOf).toList();
    }

    @Test
    void showsThatModuloMovesMostKeysAndTheRingOneInN() {
        Run run = Run.of("compare", "--nodes", "4");

        assertThat(run.out()).contains("From 4 to 5 nodes", "needs 20.0%", "4 of every 20 hashes do. So 80.0% move");
        assertThat(figures(run, "modulo, numeric-id")).containsExactly(1.0, 1.0, 80.0, 60.0);
        assertThat(figures(run, "range, numeric-id")).containsExactly(1.0, 1.0, 50.0, 30.0);
        for (String placement : List.of("ring, xxh3", "slots, codis", "slots, cluster")) {
            assertThat(figures(run, placement).get(MOVED)).isCloseTo(20, within(2.0));
            assertThat(figures(run, placement).get(NEEDLESSLY)).isZero();
        }
        assertThat(figures(run, "1").get(SKEW_AFTER)).isGreaterThan(1.3);
        assertThat(figures(run, "1,000 (default)").get(SKEW_AFTER)).isLessThan(1.1);
    }

    @Test
    void followsNodesByNameWhenOneIsRemoved() {
        Run run = Run.piped(keys(6000), "compare", "--nodes", "a, b, c,", "--to", "b,c", "--keys", "-");

        assertThat(figures(run, "jedis, named shards").get(NEEDLESSLY)).isZero();
        assertThat(figures(run, "jedis, unnamed shards").get(NEEDLESSLY)).isGreaterThan(10);
        assertThat(figures(run, "modulo, numeric-id")).containsExactly(1.0, 1.0, 66.7, 33.3);
    }

    @Test
    void measuresSkewAgainstTheWeights() {
        Run run = Run.piped(keys(6000), "compare", "--nodes=a,b", "--to=a,b=3", "--keys=-");

        assertThat(run.out()).contains("needs 25.0%");
        assertThat(figures(run, "slots, cluster").get(SKEW_AFTER)).isLessThan(1.1);
        assertThat(row(run, "modulo, xxh3")).isEqualTo("has no weights");
    }

    @Test
    void showsWhatTheUsersOwnKeysDo() {
        Run run = Run.piped("{all}:a\n{all}:b\n{all}:c\n", "compare", "--to", "-1", "--keys", "-");

        assertThat(figures(run, "ring, xxh3")).startsWith(3.0, 2.0);
        assertThat(row(run, "modulo, numeric-id")).isEqualTo("has no node for 3 of the keys");
        assertThat(row(run, "range, numeric-id")).startsWith("needs --ids");
    }

    @Test
    void readsKeysAsRedisCliPrintsThem() {
        String keys = keys(200).replace("user", "\u00fc");
        String[] args = {"compare", "--keys", "-", "--ids", "0-199"};
        Run plain = Run.piped(keys, args);

        assertThat(plain.out()).contains("200 keys");
        assertThat(Run.piped("\ufeff" + keys.strip().replace("\n", "\r\n"), args))
                .isEqualTo(plain);
        assertThat(Run.piped(keys.replaceAll("\u00fc(.*)", " 1) \"\\\\xc3\\\\xbc$1\""), args))
                .isEqualTo(plain);
    }
}
