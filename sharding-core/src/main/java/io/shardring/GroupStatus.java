package io.shardring;

import io.shardring.node.Sentinels;
import io.shardring.ring.ServerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes a Sentinel group's members, from what its Sentinels and its primary say. */
final class GroupStatus {
    private GroupStatus() {}

    /** Empty for a node that is one server. Without the primary's {@code INFO}, there is no lag. */
    static List<RingStatus.MemberStatus> members(
            Optional<Sentinels.View> view, @Nullable ServerInfo primary, boolean primaryUp) {
        List<RingStatus.MemberStatus> members = new ArrayList<>();
        view.ifPresent(group -> {
            members.add(new RingStatus.MemberStatus(group.primary().url(), "primary", status(primaryUp), null, null));
            group.replicas().stream()
                    .filter(replica -> !replica.address().equals(group.primary()))
                    .forEach(replica -> members.add(replica(replica, primary)));
        });
        return members;
    }

    private static RingStatus.MemberStatus replica(Sentinels.Replica replica, @Nullable ServerInfo primary) {
        Pattern line = Pattern.compile("ip=" + Pattern.quote(replica.address().host()) + ",port="
                + replica.address().port() + ",state=online,offset=(\\d+),lag=(\\d+).*");
        Optional<Matcher> seen = Stream.ofNullable(primary)
                .flatMap(info -> info.fields().values().stream())
                .map(line::matcher)
                .filter(Matcher::matches)
                .findFirst();
        long written = primary == null ? 0 : primary.number("master_repl_offset");
        return new RingStatus.MemberStatus(
                replica.address().url(),
                "replica",
                status(primary == null ? replica.healthy() : seen.isPresent()),
                seen.map(found -> Math.max(0, written - Long.parseLong(found.group(1))))
                        .orElse(null),
                seen.map(found -> Long.valueOf(found.group(2))).orElse(null));
    }

    private static RingStatus.Status status(boolean up) {
        return up ? RingStatus.Status.UP : RingStatus.Status.DOWN;
    }
}
