package io.shardring.placement;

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
        return hashOwn(Arrays.copyOfRange(data, from, to));
    }

    @Override
    public long hashOwn(byte[] tag) {
        try {
            Integer index = indexes.get(rule.apply(tag));
            return index == null ? NONE : index;
        } catch (RuntimeException e) {
            return NONE;
        }
    }

    @Override
    public String whyNone(Bytes tag) {
        try {
            String node = rule.apply(tag.detached().data());
            return "the placement \"" + name + "\" gives "
                    + (indexes.containsKey(node)
                            ? "changing answers for it"
                            : "\"" + node + "\", which is no node's name");
        } catch (RuntimeException e) {
            // The exception can quote the key, and reports show this.
            return "the placement \"" + name + "\" fails on it (" + Bytes.maskIds(e.toString()) + ")";
        }
    }
}
