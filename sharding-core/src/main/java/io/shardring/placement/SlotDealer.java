package io.shardring.placement;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shares slots out by weight, and moves as few as it can from where they are. */
public final class SlotDealer {
    private static final int FREE = -1;

    private SlotDealer() {}

    /** For each slot, the index of the member that has it, or -1. */
    static int[] owners(List<Layout.Member> members, int slots) {
        int[] owners = new int[slots];
        Arrays.fill(owners, FREE);
        for (int member = 0; member < members.size(); member++) {
            for (Spans.Span span : members.get(member).spans().list()) {
                Arrays.fill(owners, (int) span.first(), (int) span.last() + 1, member);
            }
        }
        return owners;
    }

    /** The layout with its slots dealt. Dealing the result again changes nothing. */
    public static Layout deal(Layout wanted, @Nullable Layout previous) {
        Optional<Layout> sameSlots =
                Optional.ofNullable(previous).filter(layout -> layout.scheme().equals(wanted.scheme()));
        List<Layout.Member> members = wanted.members().stream()
                .map(member -> member.holding(sameSlots
                        .flatMap(layout -> layout.member(member.name()))
                        .map(Layout.Member::spans)
                        .orElse(Spans.NONE)))
                .toList();
        int[] owners = owners(members, wanted.scheme().slots());
        long[] room = quotas(members, owners.length);
        for (int slot = 0; slot < owners.length; slot++) {
            if (owners[slot] != FREE && room[owners[slot]] == 0) {
                owners[slot] = FREE;
            } else if (owners[slot] != FREE) {
                room[owners[slot]]--;
            }
        }
        for (int slot = 0, taker = 0; slot < owners.length; slot++) {
            if (owners[slot] == FREE) {
                while (room[taker] == 0) {
                    taker++;
                }
                room[taker]--;
                owners[slot] = taker;
            }
        }
        List<Spans> spans = Spans.byOwner(owners, members.size());
        return new Layout(
                wanted.scheme(),
                IntStream.range(0, members.size())
                        .mapToObj(i -> members.get(i).holding(spans.get(i)))
                        .toList());
    }

    /** Each exact share, rounded down or up. Rounding up goes first to those who would otherwise lose a slot. */
    private static long[] quotas(List<Layout.Member> members, long slots) {
        long total = members.stream().mapToLong(Layout.Member::weight).sum();
        long[] quotas = members.stream()
                .mapToLong(member -> slots * member.weight() / total)
                .toArray();
        ToLongFunction<Integer> rest = member -> slots * members.get(member).weight() % total;
        IntStream.range(0, quotas.length)
                .boxed()
                .filter(member -> rest.applyAsLong(member) > 0)
                .sorted(Comparator.<Integer, Boolean>comparing(
                                member -> members.get(member).spans().size() <= quotas[member])
                        .thenComparing(Comparator.comparingLong(rest).reversed()))
                .limit(slots - Arrays.stream(quotas).sum())
                .toList()
                .forEach(member -> quotas[member]++);
        return quotas;
    }
}
