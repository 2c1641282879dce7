package io.shardring.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.NodeConfig;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.ShardringSettings;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here is dialled. */
class SentinelUrlTest {
    private static List<NodeConfig> nodes(String list) {
        return ShardringSettings.builder().nodes(list).build().nodes();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis-sentinel://s1:26379,s2:26379#Cache",
                "redis-sentinel://s2,s1#Cache",
                " REDIS-SENTINEL://S1:26379, s2:26379#Cache ",
                "redis-sentinel://s1,\n  s2,#Cache",
                "redis-sentinel://s1,s2,s1#Cache",
                "redis-sentinel://s1,s2/#Cache",
                "redis-sentinel://s1,s2/0#Cache",
                "redis-sentinel://s1,s2?sentinelMasterId=Cache",
                "redis-sentinel://app:hunter2@s1,s2/0?sentinelMasterId=Cache"
            })
    void aGroupIsReadAsPeopleTypeItAloneOrInAList(String url) {
        String group = "redis-sentinel://s1:26379,s2:26379#Cache";

        assertThat(ShardringSettings.builder()
                        .node(NodeSettings.of(url))
                        .build()
                        .nodes())
                .singleElement()
                .satisfies(node -> {
                    assertThat(node.name()).isEqualTo("Cache");
                    assertThat(node.address().url()).isEqualTo(group);
                });
        assertThat(nodes("first:7001," + url + ",rediss-sentinel://[::1]:7002,s3#other,last:7003"))
                .extracting(node -> node.address().url())
                .containsExactly("first:7001", group, "rediss-sentinel://[::1]:7002,s3:26379#other", "last:7003");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis-sentinel://hunter2@s1,s2",
                "redis-sentinel://hunter2@s1,s2#",
                "redis-sentinel://hunter2@s1/cache",
                "redis-sentinel://hunter2@#cache",
                "redis-sentinel://hunter2@s1,redis-sentinel://s2#cache",
                "redis://hunter2@s1:26379#cache"
            })
    void aMalformedGroupIsRefusedWithTheRightSchemeAndWithoutItsPassword(String url) {
        assertThatThrownBy(() -> nodes(url))
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContaining("redis-sentinel://")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void oneGroupCannotBeListedTwiceWithItsSentinelsInAnotherOrder() {
        assertThatThrownBy(() -> ShardringSettings.builder()
                        .node(NodeSettings.of("redis-sentinel://s1,s2#cache").named("a"))
                        .node(NodeSettings.of("redis-sentinel://s2,s1#cache").named("b"))
                        .build())
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContaining("both point to");
    }
}
