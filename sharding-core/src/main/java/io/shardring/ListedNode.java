package io.shardring;

import static java.util.Objects.requireNonNull;

import io.shardring.placement.Layout;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.ring.RingRecord;
import io.shardring.settings.Seating;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node as the settings, or a request to reshard, would list it. What it does not need is null. */
public record ListedNode(
        String name,
        String url,
        int weight,
        @Nullable String range,
        @Nullable String slots,
        @Nullable String label) {

    /** In the layout's own order, with the ejected nodes. */
    static List<ListedNode> of(RingRecord record) {
        Layout layout = record.intended();
        return layout.members().stream()
                .map(member -> of(
                        layout.scheme(),
                        member,
                        requireNonNull(record.addresses().get(member.name())).url()))
                .toList();
    }

    private static ListedNode of(Scheme scheme, Layout.Member member, String url) {
        return new ListedNode(
                member.name(),
                url,
                member.weight(),
                scheme.type() == PlacementType.RANGE ? member.spans().toString() : null,
                scheme.type() == PlacementType.SLOTS ? member.spans().toString() : null,
                Seating.statedLabel(scheme, member));
    }
}
