package io.shardring.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.shardring.resp.Bytes;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SketchTest {
    @Test
    void itStaysSmallAndFindsTheFrequentKeysOnly() {
        Sketch sketch = new Sketch();
        Random random = new Random(7);
        for (int i = 0; i < 100_000; i++) {
            int pick = random.nextInt(100);
            sketch.add(
                    Bytes.of(pick < 20 ? "first" : pick < 25 ? "second" : "key:" + random.nextInt(5000)),
                    1 + i / 10_000);
            assertThat(sketch.size()).isLessThanOrEqualTo(Sketch.CAPACITY);
        }

        assertThat(sketch.hottest()).extracting(entry -> entry.key().text()).containsExactly("first", "second");
        assertThat(sketch.hottest().get(0).share()).isCloseTo(0.2, within(0.02));
    }

    @Test
    void aKeyThatIsNoLongerUsedFades() {
        Sketch sketch = new Sketch();
        IntStream.range(0, 1000).forEach(i -> sketch.add(Bytes.of("once hot"), 1));
        IntStream.range(0, 60).forEach(second -> sketch.fade());

        assertThat(sketch.hottest()).isEmpty();
    }
}
