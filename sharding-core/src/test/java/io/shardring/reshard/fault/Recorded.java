package io.shardring.reshard.fault;

import io.shardring.ring.Phase;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The ring's record as read from a server, behind every instance's back.
 *
 * @param layout the one that holds or is being moved to, as {@link Nodes} writes it
 */
record Recorded(long epoch, Phase phase, int revision, String layout) {
    private static final Pattern MEMBER = Pattern.compile("(\\w+):(\\d+)");

    static Recorded parse(String text) {
        Map<String, String> fields = Stream.of(text.split(" "))
                .map(field -> field.split("=", 2))
                .collect(Collectors.toMap(field -> field[0], field -> field[1]));
        return new Recorded(
                Long.parseLong(fields.get("epoch")),
                Phase.valueOf(fields.get("phase")),
                Integer.parseInt(fields.get("revision")),
                MEMBER.matcher(fields.get("to"))
                        .results()
                        .map(member -> member.group(1).repeat(Integer.parseInt(member.group(2))))
                        .collect(Collectors.joining()));
    }

    boolean isStable() {
        return phase == Phase.STABLE;
    }
}
