package io.shardring.placement;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** A ring of points. A hash belongs to the first point at or after it, wrapping round. */
final class PointTable implements Table {
    private static final double SIZE = 0x1p64;

    private final int shift;
    private final int slots;

    /**
     * The points in order, scaled to all of a long's range. None lies before the slot that it scales to, and gaps repeat
     * the next point. So a lookup starts at its own slot, and mostly ends in the same cache line. The last stands for the
     * first, one turn later.
     */
    private final long[] points;

    private final char[] owners;

    /**
     * @param bits the width of the hashes
     * @param byMember each member's points
     * @param precedence the members' indexes; of two with an equal point, the earlier in here owns it
     */
    PointTable(int bits, List<long[]> byMember, List<Integer> precedence) {
        shift = Long.SIZE - bits;
        long[] sorted = LongStream.concat(
                        byMember.stream().flatMapToLong(Arrays::stream).map(this::scaled),
                        LongStream.of(Long.MAX_VALUE))
                .toArray();
        Arrays.sort(sorted);
        slots = sorted.length + sorted.length / 2;
        int length = 0;
        for (long point : sorted) {
            length = Math.max(length, slot(point)) + 1;
        }
        points = new long[length];
        int filled = 0;
        for (long point : sorted) {
            int end = Math.max(filled, slot(point)) + 1;
            Arrays.fill(points, filled, end, point);
            filled = end;
        }
        owners = new char[length];
        for (int i = precedence.size() - 1; i >= 0; i--) {
            int member = precedence.get(i);
            for (long hash : byMember.get(member)) {
                own(scaled(hash), member);
            }
        }
        own(Long.MAX_VALUE, owners[0]);
    }

    private void own(long point, int member) {
        int at = find(point);
        while (at > 0 && points[at - 1] == point) {
            at--;
        }
        for (; at < points.length && points[at] == point; at++) {
            owners[at] = (char) member;
        }
    }

    private long scaled(long hash) {
        return (hash << shift) ^ Long.MIN_VALUE;
    }

    private int slot(long point) {
        return (int) ((((point ^ Long.MIN_VALUE) >>> Integer.SIZE) * slots) >>> Integer.SIZE);
    }

    private int find(long point) {
        int at = slot(point);
        while (points[at] < point) {
            at++;
        }
        return at;
    }

    @Override
    public int owner(long hash) {
        return owners[find(scaled(hash))];
    }

    @Override
    public double position(long hash) {
        return fraction(scaled(hash));
    }

    private static double fraction(long point) {
        return point / SIZE + 0.5;
    }

    @Override
    public int ownerAt(double position) {
        return owners[find((long) ((position - 0.5) * SIZE))];
    }

    @Override
    public double[] shares(int members) {
        double[] shares = new double[members];
        for (int i = 0; i < points.length; i++) {
            shares[owners[i]] += fraction(points[i]) - (i == 0 ? 0 : fraction(points[i - 1]));
        }
        return shares;
    }
}
