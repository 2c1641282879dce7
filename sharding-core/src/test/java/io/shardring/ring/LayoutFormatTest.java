package io.shardring.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.shardring.placement.Layout;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutFormatTest {
    /** Stored records hold these texts, so they must always read the same. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ring,djbx33a,160,a:1,b:2                                      | ring (hash djbx33a, virtual-nodes 160)
            modulo,numeric-id,a:1:1::none,b:1                             | modulo (hash numeric-id)
            range,numeric-id,a:1:0::1-10%2C21-,b:1:0::11-20               | range (hash numeric-id)
            slots,codis,a:1:0::0-511%2C900,b:2:0::512-899%2C901-1023      | slots (hash codis)
            twemproxy,fnv1a_64,ketama,%3A%3A,h%3A6379:1:0:H%3A6379:none   | twemproxy (hash fnv1a_64, distribution ketama, hash-tag ::)
            jedis,md5,jedis-2.9,a:0:0:SHARD-0-NODE-:none,b:2:1:b*2:none   | jedis (hash md5, labels jedis-2.9)
            """)
    void aLayoutReadsBackAsItWasWritten(String text, String scheme) {
        Layout layout = LayoutFormat.read(text, List.of());

        assertThat(layout.scheme()).hasToString(scheme);
        assertThat(LayoutFormat.write(layout)).isEqualTo(text);
    }
}
