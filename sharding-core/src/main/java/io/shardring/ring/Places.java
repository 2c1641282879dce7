package io.shardring.ring;

import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.resp.Bytes;
import io.shardring.settings.ShardringSettings;
import java.util.List;
import java.util.stream.Stream;

/** Where a record lets a key be: on its owner, or during a move on either owner. */
public final class Places {
    private final List<Side> sides;
    private final ShardringSettings settings;

    private record Side(Layout layout, Placement placement) {
        String owner(Bytes key) {
            return layout.members().get(placement.owner(key)).name();
        }
    }

    public Places(RingRecord record, ShardringSettings settings) {
        this.settings = settings;
        sides = Stream.of(record.to(), record.from())
                .distinct()
                .map(layout -> new Side(layout, layout.placement()))
                .toList();
    }

    public boolean allow(Bytes key, String node) {
        for (Side side : sides) {
            if (side.owner(key).equals(node) && side.placement.refusal(key) == null) {
                return true;
            }
        }
        return false;
    }

    public boolean haveNoneFor(Bytes key) {
        return sides.stream().allMatch(side -> side.placement.refusal(key) != null);
    }

    /** Whether keys that follow this later record are in places that these allow. */
    public boolean cover(RingRecord later) {
        return sides.stream().map(Side::layout).toList().containsAll(List.of(later.from(), later.to()));
    }

    /** A misplaced key as the settings let it be shown, and what is wrong with it. */
    public String explain(Bytes key) {
        Side side = sides.get(0);
        String refusal = side.placement.refusal(key);
        return "\"" + settings.shown(key) + "\""
                + (refusal == null ? " belongs on \"" + side.owner(key) + "\"" : " has no node, because " + refusal);
    }
}
