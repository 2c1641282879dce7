package io.shardring.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A key, tag or argument: a range of an array that nobody changes. Equal when the contents are. */
public record Bytes(byte[] data, int from, int to) {
    private static final int MAX_SHOWN = 120;
    /** Java's serialization of a string, up to its length. It is what a plain RedisTemplate makes of a key. */
    private static final Bytes SERIALIZED = of(new byte[] {(byte) 0xAC, (byte) 0xED, 0, 5, 't'});

    public static Bytes of(byte[] data) {
        return new Bytes(data, 0, data.length);
    }

    public static Bytes of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public int length() {
        return to - from;
    }

    public Bytes slice(int start, int end) {
        return new Bytes(data, from + start, from + end);
    }

    /** A copy that does not keep the rest of the array alive. */
    public Bytes detached() {
        return of(Arrays.copyOfRange(data, from, to));
    }

    public boolean startsWith(Bytes prefix) {
        return length() >= prefix.length()
                && Arrays.equals(data, from, from + prefix.length(), prefix.data, prefix.from, prefix.to);
    }

    public boolean contains(Bytes part) {
        for (int at = from; at + part.length() <= to; at++) {
            if (data[at] == part.data[part.from]
                    && Arrays.equals(data, at, at + part.length(), part.data, part.from, part.to)) {
                return true;
            }
        }
        return false;
    }

    public int indexOf(char wanted) {
        for (int i = from; i < to; i++) {
            if (data[i] == wanted) {
                return i - from;
            }
        }
        return -1;
    }

    public ByteBuffer buffer() {
        return ByteBuffer.wrap(data, from, length());
    }

    public String text() {
        return new String(data, from, length(), UTF_8);
    }

    /** Text with a star in place of each part that looks like an id. An id in a key can be a secret. */
    public static String maskIds(String text) {
        return KeyMask.of(text);
    }

    /** A key as people know it: with no quotes, and as its text if it is a serialized string. */
    public String readable() {
        int header = SERIALIZED.length() + Short.BYTES;
        String quoted = (startsWith(SERIALIZED) && length() >= header ? slice(header, length()) : this).quoted();
        return quoted.substring(1, quoted.length() - 1);
    }

    /** For a message: in quotes, on one line, and cut short if it is long. */
    public String quoted() {
        StringBuilder shown = new StringBuilder("\"");
        slice(0, Math.min(length(), MAX_SHOWN))
                .text()
                .chars()
                .forEach(c -> shown.append(Character.isISOControl(c) ? "\\x%02x".formatted(c) : (char) c));
        return shown.append(length() > MAX_SHOWN ? "...\"" : "\"").toString();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Bytes that && Arrays.equals(data, from, to, that.data, that.from, that.to);
    }

    @Override
    public int hashCode() {
        int hash = 1;
        for (int i = from; i < to; i++) {
            hash = 31 * hash + data[i];
        }
        return hash;
    }

    @Override
    public String toString() {
        return quoted();
    }
}
