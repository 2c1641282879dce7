package io.shardring.placement;

import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/** Gives an id to the member whose range has it. The ranges have no gaps. */
final class RangeTable implements Table {
    private final long[] starts;
    private final int[] owners;
    private final long last;

    /** How many ids are drawn. An open range counts as wide as the others are on average. */
    private final double width;

    RangeTable(List<Layout.Member> members) {
        TreeMap<Long, Integer> byStart = new TreeMap<>();
        for (int member = 0; member < members.size(); member++) {
            for (Spans.Span span : members.get(member).spans().list()) {
                byStart.put(span.first(), member);
            }
        }
        starts = byStart.keySet().stream().mapToLong(Long::longValue).toArray();
        owners = byStart.values().stream().mapToInt(Integer::intValue).toArray();
        last = members.stream()
                .flatMap(member -> member.spans().list().stream())
                .mapToLong(Spans.Span::last)
                .max()
                .orElseThrow();
        double closed = (double) (byStart.lastKey() - starts[0]);
        width = last < Spans.OPEN || starts.length == 1
                ? last - starts[0] + 1.0
                : closed + closed / (starts.length - 1);
    }

    @Override
    public int owner(long id) {
        int found = Arrays.binarySearch(starts, id);
        return id < starts[0] || id > last ? -1 : owners[found < 0 ? -found - 2 : found];
    }

    @Override
    public double position(long id) {
        return Math.min(1, (id - starts[0] + 0.5) / width);
    }

    long idAt(double position) {
        return starts[0] + Math.min(last - starts[0], (long) (position * width));
    }

    @Override
    public int ownerAt(double position) {
        return owner(idAt(position));
    }

    @Override
    public double[] shares(int members) {
        double[] shares = new double[members];
        for (int i = 0; i < starts.length; i++) {
            shares[owners[i]] +=
                    (i + 1 < starts.length ? starts[i + 1] - starts[i] : width - (starts[i] - starts[0])) / width;
        }
        return shares;
    }

    /** All ids that some member has, in words. */
    String covered() {
        return starts[0] + (last == Spans.OPEN ? " and up" : " to " + last);
    }
}
