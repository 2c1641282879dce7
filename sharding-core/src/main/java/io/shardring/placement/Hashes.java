package io.shardring.placement;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.commons.codec.digest.MurmurHash2;

/**
 * Other tools' hashes, as they compute them on x86. Those written out here differ from every library's: twemproxy reads
 * some bytes as signed, starts from other values, or keeps bits that it should drop.
 */
final class Hashes {
    private static final int[] XMODEM =
            IntStream.range(0, 256).map(Hashes::xmodem).toArray();
    private static final int[] JENKINS_MIX = {4, 6, 8, 16, 19, 4};
    private static final int[] JENKINS_FINAL = {14, 11, 25, 16, 4, 14, 24};
    private static final int JENKINS_BLOCK = 12;

    private Hashes() {}

    /** Up to four bytes. Those that are missing count as zero. */
    static int littleEndian(byte[] data, int from, int to) {
        int value = 0;
        for (int at = Math.min(to, from + Integer.BYTES) - 1; at >= from; at--) {
            value = (value << Byte.SIZE) | (data[at] & 0xFF);
        }
        return value;
    }

    static int crc32(byte[] data, int from, int to) {
        CRC32 crc = new CRC32();
        crc.update(data, from, to - from);
        return (int) crc.getValue();
    }

    static long murmur64(byte[] data, int from, int to) {
        return MurmurHash2.hash64(atStart(data, from, to), to - from, 0x1234ABCD);
    }

    static int murmur32(byte[] data, int from, int to) {
        return MurmurHash2.hash32(atStart(data, from, to), to - from, 0xDEADBEEF * (to - from));
    }

    private static byte[] atStart(byte[] data, int from, int to) {
        return from == 0 ? data : Arrays.copyOfRange(data, from, to);
    }

    private static int xmodem(int value) {
        int crc = value << Byte.SIZE;
        for (int bit = 0; bit < Byte.SIZE; bit++) {
            crc = (crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : 0x1021);
        }
        return crc & 0xFFFF;
    }

    /** The low half is CRC-16/XMODEM. twemproxy keeps the high half too. */
    static int crc16(byte[] data, int from, int to) {
        int hash = 0;
        for (int at = from; at < to; at++) {
            hash = (hash << Byte.SIZE) ^ XMODEM[((hash >>> Byte.SIZE) ^ data[at]) & 0xFF];
        }
        return hash;
    }

    static int fnv1a(int start, int prime, byte[] data, int from, int to) {
        int hash = start;
        for (int at = from; at < to; at++) {
            hash = (hash ^ data[at]) * prime;
        }
        return hash;
    }

    static int fnv1(int start, int prime, byte[] data, int from, int to) {
        int hash = start;
        for (int at = from; at < to; at++) {
            hash = (hash * prime) ^ data[at];
        }
        return hash;
    }

    static int oneAtATime(byte[] data, int from, int to) {
        int hash = 0;
        for (int at = from; at < to; at++) {
            hash = (hash + data[at]) * 1025;
            hash ^= hash >>> 6;
        }
        hash *= 9;
        return (hash ^ (hash >>> 11)) * 32769;
    }

    static int hsieh(byte[] data, int from, int to) {
        int hash = 0;
        int at = from;
        for (; to - at >= Integer.BYTES; at += Integer.BYTES) {
            hash += littleEndian(data, at, at + 2);
            hash = stir(hash, 16, littleEndian(data, at + 2, at + 4) << 11, 11);
        }
        hash += littleEndian(data, at, Math.min(to, at + 2));
        hash = switch (to - at) {
            case 3 -> stir(hash, 16, data[at + 2] << 18, 11);
            case 2 -> stir(hash, 11, 0, 17);
            case 1 -> stir(hash, 10, 0, 1);
            default -> hash;
        };
        return stir(stir(stir(hash, 3, 0, 5), 4, 0, 17), 25, 0, 6);
    }

    private static int stir(int hash, int left, int extra, int right) {
        int mixed = hash ^ (hash << left) ^ extra;
        return mixed + (mixed >>> right);
    }

    static int jenkins(byte[] data, int from, int to) {
        int[] state = new int[3];
        Arrays.fill(state, 0xDEADBEEF + (to - from) + 13);
        for (int at = from; at < to; at += JENKINS_BLOCK) {
            for (int word = 0; word < state.length; word++) {
                state[word] += littleEndian(data, at + Integer.BYTES * word, to);
            }
            for (int step = 0; at + JENKINS_BLOCK < to && step < JENKINS_MIX.length; step++) {
                int other = state[(step + 2) % 3];
                state[step % 3] = (state[step % 3] - other) ^ Integer.rotateLeft(other, JENKINS_MIX[step]);
                state[(step + 2) % 3] += state[(step + 1) % 3];
            }
        }
        for (int step = 0; step < JENKINS_FINAL.length; step++) {
            int other = state[(step + 1) % 3];
            state[(step + 2) % 3] = (state[(step + 2) % 3] ^ other) - Integer.rotateLeft(other, JENKINS_FINAL[step]);
        }
        return state[2];
    }
}
