package io.shardring.placement;

import static java.util.Objects.requireNonNull;

import io.shardring.resp.Bytes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A user's placement, as a lookup whose hash is the member's index. */
final class CustomRule implements Hasher {
    private final String name;
    private final Function<byte[], String> rule;
    private final Map<String, Integer> indexes = new HashMap<>();

    CustomRule(CustomPlacement custom, List<Layout.Member> members) {
        name = custom.name();
        rule = custom.over(members.stream()
                .map(member -> new CustomPlacement.Node(member.name(), member.weight()))
                .toList());
        members.forEach(member -> indexes.put(member.name(), indexes.size()));
    }

    @Override
    public long hash(byte[] data, int from, int to) {
        try {
            return index(Arrays.copyOfRange(data, from, to));
        } catch (RuntimeException e) {
            return NONE;
        }
    }

    private int index(byte[] tag) {
        String node = rule.apply(tag);
        return requireNonNull(indexes.get(node), () -> "\"" + node + "\" is no node's name");
    }

    @Override
    public String whyNone(Bytes tag) {
        try {
            index(tag.detached().data());
            return "the placement \"" + name + "\" gives changing answers for it";
        } catch (RuntimeException e) {
            return "the placement \"" + name + "\" fails on it (" + e + ")";
        }
    }
}
