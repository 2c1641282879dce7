package io.shardring.placement;

import io.shardring.resp.Bytes;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps a key to its node. Immutable, so any thread may use it without a lock. It ignores health: a node that is down
 * still owns its keys.
 */
public final class Placement {
    private static final int SAMPLED_KEYS = 10_000;

    private final Tags tags;
    private final Hasher hasher;
    private final Table table;
    private final boolean total;
    private final boolean even;
    private final int members;

    /** Worked out at first use, because sampling is slow and most placements are never asked. */
    private volatile double @Nullable [] shares;

    Placement(Layout layout) {
        Scheme scheme = layout.scheme();
        CustomPlacement custom = scheme.custom();
        tags = scheme.tags();
        hasher = custom == null ? hasher(scheme) : new CustomRule(custom, layout.members());
        table = new Tables(layout).build();
        total = custom == null && scheme.keyHash() != KeyHash.NUMERIC_ID;
        even = custom == null && scheme.keyHash().isEven();
        members = layout.members().size();
    }

    private static Hasher hasher(Scheme scheme) {
        KeyHash hash = scheme.keyHash();
        // twemproxy does not hash the empty key.
        return scheme.type() == PlacementType.TWEMPROXY
                ? (data, from, to) -> from == to ? 0 : hash.of(data, from, to)
                : hash::of;
    }

    /** Equal shares if a custom placement takes none of the made-up keys. */
    private double[] sampledShares() {
        double[] counts = new double[members];
        madeUpKeys(SAMPLED_KEYS)
                .mapToInt(key -> table.owner(hash(key)))
                .filter(member -> member >= 0)
                .forEach(member -> counts[member]++);
        double sum = Arrays.stream(counts).sum();
        return Arrays.stream(counts)
                .map(count -> sum == 0 ? 1.0 / members : count / sum)
                .toArray();
    }

    /** Always the same keys, with ids that this placement has a node for. */
    Stream<Bytes> madeUpKeys(int count) {
        return new SplittableRandom(1)
                .doubles(count)
                .mapToLong(position -> table instanceof RangeTable ranges
                        ? ranges.idAt(position)
                        : (long) (position * Integer.MAX_VALUE))
                .mapToObj(id -> Bytes.of("key:" + id));
    }

    private long hash(Bytes key) {
        return tags.hash(hasher, key.data(), key.from(), key.to());
    }

    /**
     * The index of the key's node among the layout's members. On the default ring it allocates nothing. A key with a
     * {@link #refusal} counts as the first member's, so that a channel, or a key found by a scan, still has one place.
     */
    public int owner(Bytes key) {
        return Math.max(0, table.owner(hash(key)));
    }

    /** Why the key has no node, as part of a sentence; or null if it has one. */
    public @Nullable String refusal(Bytes key) {
        if (total || table.owner(hash(key)) >= 0) {
            return null;
        }
        return table instanceof RangeTable ranges && hash(key) != Hasher.NONE
                ? "its id is outside the nodes' ranges, which cover " + ranges.covered()
                : hasher.whyNone(tag(key));
    }

    /** The part of the key that decides its node. */
    public Bytes tag(Bytes key) {
        return tags.of(key);
    }

    /** Whether the other placement finds the same tag in every key. */
    public boolean tagsLike(Placement other) {
        return tags.equals(other.tags);
    }

    /** Whether keys that were made to share a tag here, in the usual way, share one under the other placement too. */
    public boolean keepsTagsUnder(Placement other) {
        return tags instanceof Tags.None || tagsLike(other) || (tags.isInBraces() && other.tags.isInBraces());
    }

    /** Whether every key that starts with this has the same tag. */
    public boolean fixesTag(Bytes prefix) {
        return tags.isFixedBy(prefix);
    }

    /** How to make two keys stay together, as a sentence. */
    public String tagAdvice() {
        return tags.advice();
    }

    /** The part of all keys that this member owns. */
    public double share(int member) {
        double[] known = shares;
        if (known == null) {
            known = even ? table.shares(members) : sampledShares();
            shares = known;
        }
        return known[member];
    }

    /** Where the key lies, from 0 to 1, if all hashes, slots or ids are laid out in a line. */
    public double position(Bytes key) {
        return table.position(hash(key));
    }

    /** The member that owns this place on that line. */
    public int ownerAt(double position) {
        return table.ownerAt(position);
    }
}
