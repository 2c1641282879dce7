package io.shardring.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardring.resp.Bytes;
import java.nio.CharBuffer;
import java.util.Arrays;

/** Picks the part of a key that decides its node. Keys with equal tags are on one node, whatever the nodes are. */
interface Tags {
    /** Redis Cluster's rule. */
    static Tags braces() {
        return new Pair('{', '}', false);
    }

    /** The key itself if it has no tag. */
    Bytes of(Bytes key);

    /** Hashes the tag. */
    default long hash(Hasher hasher, byte[] key, int from, int to) {
        Bytes tag = of(new Bytes(key, from, to));
        return hasher.hash(tag.data(), tag.from(), tag.to());
    }

    /** Whether every key that starts with this has the same tag. */
    default boolean isFixedBy(Bytes prefix) {
        return false;
    }

    /** Whether the tag of {@code cart:{7}} is {@code 7}. */
    default boolean isInBraces() {
        return of(Bytes.of("cart:{7}")).equals(Bytes.of("7"));
    }

    /** How to make two keys stay together, as a sentence. */
    String advice();

    private static int find(byte[] key, int from, int to, char wanted) {
        int at = from;
        while (at < to && key[at] != wanted) {
            at++;
        }
        return at;
    }

    /** The whole key decides. */
    record None() implements Tags {
        @Override
        public Bytes of(Bytes key) {
            return key;
        }

        @Override
        public String advice() {
            return "This placement has no hash tags, so move to the ring placement and then give them the same one.";
        }
    }

    /** The text between the first opening character and the next closing one. */
    record Pair(char open, char close, boolean mayBeEmpty) implements Tags {
        @Override
        public Bytes of(Bytes key) {
            long range = range(key.data(), key.from(), key.to());
            return new Bytes(key.data(), (int) (range >>> Integer.SIZE), (int) range);
        }

        @Override
        public long hash(Hasher hasher, byte[] key, int from, int to) {
            long range = range(key, from, to);
            return hasher.hash(key, (int) (range >>> Integer.SIZE), (int) range);
        }

        /** Both ends in one number, so that a lookup allocates nothing. */
        private long range(byte[] key, int from, int to) {
            int start = find(key, from, to, open) + 1;
            int end = find(key, start, to, close);
            return end < to && (mayBeEmpty || end > start)
                    ? (long) start << Integer.SIZE | end
                    : (long) from << Integer.SIZE | to;
        }

        @Override
        public boolean isFixedBy(Bytes prefix) {
            return of(prefix).length() < prefix.length();
        }

        @Override
        public String advice() {
            return "Give them the same hash tag, as in \"cart:" + open + 7 + close + "\" and \"order:" + open + 7
                    + close + "\".";
        }
    }

    /**
     * The first match of Jedis's pattern: a brace, at least one character but no line break, and a closing brace. Jedis
     * applies it to text only, so a key that is not UTF-8 has no tag.
     */
    record Jedis() implements Tags {
        @Override
        public Bytes of(Bytes key) {
            byte[] data = key.data();
            int start = -1;
            for (int at = key.from(); at < key.to(); at++) {
                if (start < 0) {
                    start = data[at] == '{' ? at + 1 : -1;
                } else if (data[at] == '}' && at > start) {
                    return isText(key) ? new Bytes(data, start, at) : key;
                } else if (endsLine(data, at)) {
                    start = -1;
                }
            }
            return key;
        }

        /** Whether this is the last byte of LF, CR, U+0085, U+2028 or U+2029. */
        private static boolean endsLine(byte[] data, int at) {
            return switch (data[at] & 0xFF) {
                case '\n', '\r' -> true;
                case 0x85 -> data[at - 1] == (byte) 0xC2;
                case 0xA8, 0xA9 -> data[at - 1] == (byte) 0x80 && data[at - 2] == (byte) 0xE2;
                default -> false;
            };
        }

        private static boolean isText(Bytes key) {
            return !UTF_8.newDecoder()
                    .decode(key.buffer(), CharBuffer.allocate(key.length()), true)
                    .isError();
        }

        @Override
        public String advice() {
            return braces().advice();
        }
    }

    /** What follows the last colon. */
    record NumericId() implements Tags {
        @Override
        public Bytes of(Bytes key) {
            int start = key.to();
            while (start > key.from() && key.data()[start - 1] != ':') {
                start--;
            }
            return new Bytes(key.data(), start, key.to());
        }

        @Override
        public String advice() {
            return "Under this placement the tag is the numeric id, so end them in the same one, as in \"cart:7\" and \"order:7\".";
        }
    }

    /** What a user's placement says. A key on which it fails has none. */
    record Custom(CustomPlacement placement) implements Tags {
        @Override
        public Bytes of(Bytes key) {
            return Bytes.of(tag(key.data(), key.from(), key.to()));
        }

        @Override
        public long hash(Hasher hasher, byte[] key, int from, int to) {
            return hasher.hashOwn(tag(key, from, to));
        }

        /** The user's code sees only a copy, so it cannot change the command. */
        private byte[] tag(byte[] key, int from, int to) {
            try {
                return requireNonNull(placement.tag(Arrays.copyOfRange(key, from, to)));
            } catch (RuntimeException e) {
                return Arrays.copyOfRange(key, from, to);
            }
        }

        @Override
        public String advice() {
            return "Use keys for which the placement \"" + placement.name() + "\" gives the same tag.";
        }
    }
}
