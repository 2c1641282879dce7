package io.shardring.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.Locale;

/** The hash functions, by the names that settings give them. Each is a storage format. */
public enum KeyHash {
    XXH3(32),
    DJBX33A(31),
    DJBX33A_PHP64(31),
    JAVA_HASHCODE(31),
    NUMERIC_ID(63),
    CODIS(32),
    CLUSTER(16),
    MURMUR64A(64),
    MD5(32),
    FNV1A_64(32),
    FNV1_64(32),
    FNV1A_32(32),
    FNV1_32(32),
    CRC16(32),
    CRC32(32),
    CRC32A(32),
    MURMUR(32),
    ONE_AT_A_TIME(32),
    HSIEH(32),
    JENKINS(32);

    private static final Hasher64 XXH = Hashing.xxh3_64();

    private final int bits;

    KeyHash(int bits) {
        this.bits = bits;
    }

    /** As a setting spells it. twemproxy's names have underscores. */
    public String text() {
        String lower = name().toLowerCase(Locale.ROOT);
        return PlacementType.TWEMPROXY.hashes().contains(this) ? lower : lower.replace('_', '-');
    }

    /** The width of the space in which its results lie. */
    int bits() {
        return bits;
    }

    /** Whether its results fill that space evenly. */
    boolean isEven() {
        return this != CRC32 && this != DJBX33A_PHP64;
    }

    /** Unsigned. */
    long of(byte[] data, int from, int to) {
        return switch (this) {
            case XXH3 -> XXH.hashBytesToLong(data, from, to - from) >>> Integer.SIZE;
            case DJBX33A -> Md5Hashes.djbx33a(data, from, to);
            case DJBX33A_PHP64 -> Md5Hashes.djbx33aAsPhp(data, from, to);
            case JAVA_HASHCODE -> new String(data, from, to - from, UTF_8).hashCode() & Integer.MAX_VALUE;
            case NUMERIC_ID -> number(data, from, to);
            case CLUSTER -> Hashes.crc16(data, from, to) & 0xFFFF;
            case MURMUR64A -> Hashes.murmur64(data, from, to);
            default -> Integer.toUnsignedLong(of32(data, from, to));
        };
    }

    private int of32(byte[] data, int from, int to) {
        return switch (this) {
            case MD5 -> Md5Hashes.word(Md5Hashes.digest(data, from, to), 0);
            case FNV1A_64 -> Hashes.fnv1a(0x84222325, 0x1B3, data, from, to);
            case FNV1_64 -> Hashes.fnv1(0x84222325, 0x1B3, data, from, to);
            case FNV1A_32 -> Hashes.fnv1a(0x811C9DC5, 0x01000193, data, from, to);
            case FNV1_32 -> Hashes.fnv1(0x811C9DC5, 0x01000193, data, from, to);
            case CRC16 -> Hashes.crc16(data, from, to);
            case CRC32 -> (Hashes.crc32(data, from, to) >>> 16) & 0x7FFF;
            case MURMUR -> Hashes.murmur32(data, from, to);
            case ONE_AT_A_TIME -> Hashes.oneAtATime(data, from, to);
            case HSIEH -> Hashes.hsieh(data, from, to);
            case JENKINS -> Hashes.jenkins(data, from, to);
            default -> Hashes.crc32(data, from, to);
        };
    }

    private static long number(byte[] data, int from, int to) {
        long value = 0;
        for (int at = from; at < to; at++) {
            int digit = data[at] - '0';
            if (digit < 0 || digit > 9 || value > (Long.MAX_VALUE - digit) / 10) {
                return Hasher.NONE;
            }
            value = value * 10 + digit;
        }
        return from == to ? Hasher.NONE : value;
    }
}
