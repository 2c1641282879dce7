package io.shardring.placement;

import java.security.MessageDigest;
import org.apache.commons.codec.digest.DigestUtils;

/** The hashes that start from a key's MD5. */
final class Md5Hashes {
    private static final ThreadLocal<MessageDigest> MD5 = ThreadLocal.withInitial(DigestUtils::getMd5Digest);
    private static final int HEX_LENGTH = 32;
    private static final double TWO_TO_63 = 0x1p63;
    private static final int FRACTION_BITS = 52;

    private Md5Hashes() {}

    static byte[] digest(byte[] data, int from, int to) {
        MessageDigest md5 = MD5.get();
        md5.update(data, from, to - from);
        return md5.digest();
    }

    /** One of a digest's four little-endian words. */
    static int word(byte[] digest, int index) {
        return Hashes.littleEndian(digest, Integer.BYTES * index, Integer.BYTES * (index + 1));
    }

    private static char hex(byte[] digest, int index) {
        return Character.forDigit((digest[index / 2] >> (index % 2 == 0 ? 4 : 0)) & 0xF, 16);
    }

    static long djbx33a(byte[] data, int from, int to) {
        byte[] digest = digest(data, from, to);
        int hash = 0;
        for (int i = 0; i < HEX_LENGTH; i++) {
            hash = 33 * hash + hex(digest, i);
        }
        return hash & Integer.MAX_VALUE;
    }

    /** In 64-bit PHP, a sum that overflows becomes a double and stays one. */
    static long djbx33aAsPhp(byte[] data, int from, int to) {
        byte[] digest = digest(data, from, to);
        long whole = 0;
        double rounded = Double.NaN;
        for (int i = 0; i < HEX_LENGTH; i++) {
            long shifted = whole << 5;
            char code = hex(digest, i);
            if (!Double.isNaN(rounded) || overflows(shifted, whole)) {
                rounded = ((double) shifted + (Double.isNaN(rounded) ? (double) whole : rounded)) + code;
            } else if (overflows(shifted + whole, code)) {
                rounded = (double) (shifted + whole) + code;
            }
            whole = Double.isNaN(rounded) ? shifted + whole + code : wrapped(rounded);
        }
        return whole & Integer.MAX_VALUE;
    }

    private static boolean overflows(long one, long other) {
        return ((one ^ (one + other)) & (other ^ (one + other))) < 0;
    }

    /** The value modulo 2^64. A cast would saturate. */
    private static long wrapped(double value) {
        if (Math.abs(value) < TWO_TO_63) {
            return (long) value;
        }
        int shift = Math.getExponent(value) - FRACTION_BITS;
        return (long) Math.scalb(value, -shift) << shift;
    }
}
