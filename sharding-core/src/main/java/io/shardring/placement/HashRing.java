package io.shardring.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Arrays;
import java.util.List;

/**
 * A consistent-hash ring over 0 to 2^32 - 1. This is a storage format: a change to any result hides users' keys.
 *
 * <p>A node has a point for each label {@code name#01}, {@code name#02} and so on. A position is the top 32 bits of
 * XXH3-64. A key belongs to the first point at or after it, wrapping round; equal points go to the smaller name.
 */
final class HashRing implements Placement {
    private static final Hasher64 XXH3 = Hashing.xxh3_64();
    private static final long SIZE = 1L << 32;
    private static final int MEMBER_BITS = 16;

    /**
     * The points in order, each a position above a member's index. None lies before the slot that its position scales
     * to, and gaps repeat the next point. So a lookup starts at its own slot, and mostly ends in the same cache line.
     */
    private final long[] table;

    private final int slots;
    private final double[] shares;

    HashRing(Layout layout) {
        long[] points = points(layout);
        slots = points.length + points.length / 2;
        int length = 0;
        for (long point : points) {
            length = Math.max(length, slot(point >>> MEMBER_BITS)) + 1;
        }
        table = new long[length];
        int filled = 0;
        for (long point : points) {
            int end = Math.max(filled, slot(point >>> MEMBER_BITS)) + 1;
            Arrays.fill(table, filled, end, point);
            filled = end;
        }
        shares = new double[layout.members().size()];
        for (int i = 1; i < points.length; i++) {
            shares[member(points[i])] +=
                    (double) ((points[i] >>> MEMBER_BITS) - (points[i - 1] >>> MEMBER_BITS)) / SIZE;
        }
    }

    /** Sorted. The last repeats the first, one turn later. */
    private static long[] points(Layout layout) {
        List<Layout.Member> members = layout.members();
        int count = members.stream().mapToInt(Layout.Member::weight).sum() * layout.virtualNodes();
        long[] points = new long[count + 1];
        for (int member = 0, at = 0; member < members.size(); member++) {
            for (int n = 1; n <= members.get(member).weight() * layout.virtualNodes(); n++) {
                byte[] label = (members.get(member).name() + (n < 10 ? "#0" : "#") + n).getBytes(UTF_8);
                points[at++] = (XXH3.hashBytesToLong(label) >>> 32) << MEMBER_BITS | member;
            }
        }
        Arrays.sort(points, 0, count);
        points[count] = points[0] + (SIZE << MEMBER_BITS);
        return points;
    }

    @Override
    public int owner(byte[] key, int from, int to) {
        long position = HashTag.hash(XXH3, key, from, to) >>> 32;
        int slot = slot(position);
        while (table[slot] < position << MEMBER_BITS) {
            slot++;
        }
        return member(table[slot]);
    }

    @Override
    public double share(int member) {
        return shares[member];
    }

    private int slot(long position) {
        return (int) Math.min(slots, (position * slots) >>> Integer.SIZE);
    }

    private static int member(long point) {
        return (int) point & ((1 << MEMBER_BITS) - 1);
    }
}
