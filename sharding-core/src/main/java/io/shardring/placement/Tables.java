package io.shardring.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Builds each placement's table. This is a storage format: a change to any result hides users' keys. */
final class Tables {
    private static final int KETAMA_POINTS = 160;
    private static final int POINTS_PER_DIGEST = 4;
    private static final int MAX_KETAMA_LABEL = 272;

    private final Scheme scheme;
    private final List<Layout.Member> members;
    private final List<Integer> inOrder;

    Tables(Layout layout) {
        scheme = layout.scheme();
        members = layout.members();
        inOrder = IntStream.range(0, members.size()).boxed().toList();
    }

    Table build() {
        return switch (scheme.type()) {
            case RING -> points((member, n) -> member.name() + (n < 9 ? "#0" : "#") + (n + 1), inOrder);
            case JEDIS ->
                points(
                        (member, n) -> member.label() + n,
                        sortedBy(Comparator.comparing(Layout.Member::index).reversed()));
            case MODULO, CUSTOM ->
                new ResidueTable(IntStream.range(0, members.size()).toArray());
            case RANGE -> new RangeTable(members);
            case SLOTS -> new ResidueTable(SlotDealer.owners(members, scheme.slots()));
            case TWEMPROXY -> twemproxy();
        };
    }

    private List<Integer> sortedBy(Comparator<Layout.Member> order) {
        return inOrder.stream()
                .sorted(Comparator.comparing(members::get, order))
                .toList();
    }

    private Table points(BiFunction<Layout.Member, Integer, String> label, List<Integer> precedence) {
        KeyHash hash = scheme.keyHash();
        List<long[]> points = members.stream()
                .map(member -> IntStream.range(0, member.weight() * scheme.pointsPerWeight())
                        .mapToObj(n -> label.apply(member, n).getBytes(UTF_8))
                        .mapToLong(text -> hash.of(text, 0, text.length))
                        .toArray())
                .toList();
        return new PointTable(hash.bits(), points, precedence);
    }

    private Table twemproxy() {
        List<Integer> canonical = sortedBy(Comparator.comparing(
                member -> member.label().getBytes(UTF_8),
                Comparator.<byte[]>comparingInt(label -> label.length).thenComparing(Arrays::compareUnsigned)));
        if (scheme.variant().equals(Scheme.MODULA)) {
            return new ResidueTable(canonical.stream()
                    .flatMapToInt(member ->
                            IntStream.range(0, members.get(member).weight()).map(copy -> member))
                    .toArray());
        }
        long total = members.stream().mapToLong(Layout.Member::weight).sum();
        return new PointTable(
                Integer.SIZE,
                members.stream().map(member -> ketama(member, total)).toList(),
                canonical);
    }

    private long[] ketama(Layout.Member member, long totalWeight) {
        // In single precision and in this order, as twemproxy does it. Exact arithmetic gives other counts.
        int digests = (int) ((float) member.weight()
                / (float) totalWeight
                * KETAMA_POINTS
                / POINTS_PER_DIGEST
                * (float) members.size());
        return IntStream.range(0, digests)
                .mapToObj(n -> (member.label() + "-" + n).getBytes(UTF_8))
                .map(label -> Md5Hashes.digest(label, 0, Math.min(label.length, MAX_KETAMA_LABEL)))
                .flatMapToLong(digest -> IntStream.range(0, POINTS_PER_DIGEST)
                        .mapToLong(word -> Integer.toUnsignedLong(Md5Hashes.word(digest, word))))
                .toArray();
    }
}
