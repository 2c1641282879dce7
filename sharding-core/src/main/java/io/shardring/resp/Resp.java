package io.shardring.resp;

/** The protocol's framing. Every element starts with a line: a type, then a number or some text. */
final class Resp {
    static final int CRLF = 2;

    private Resp() {}

    /** The position after the line that starts here, or -1 if it does not end before the limit. */
    static int lineEnd(byte[] data, int start, int limit) {
        for (int i = start; i < limit; i++) {
            if (data[i] == '\n') {
                return i + 1;
            }
        }
        return -1;
    }

    /** The number in the line that starts here. */
    static long number(byte[] data, int start) {
        boolean negative = data[start + 1] == '-';
        long value = 0;
        for (int i = start + (negative ? 2 : 1); data[i] != '\r'; i++) {
            value = value * 10 + (data[i] - '0');
        }
        return negative ? -value : value;
    }

    /** The length of the body that follows this line, with its own line end. */
    static int bodyLength(byte[] data, int start) {
        return switch (data[start]) {
            case '$', '=', '!' -> data[start + 1] == '-' ? 0 : Math.toIntExact(number(data, start) + CRLF);
            default -> 0;
        };
    }

    /** How many elements belong to the one that starts here. */
    static long children(byte[] data, int start) {
        return switch (data[start]) {
            case '*', '~', '>' -> Math.max(0, number(data, start));
            case '%' -> 2 * number(data, start);
            case '$', '=', '!', '+', '-', ':', ',', '#', '(', '_' -> 0;
            default -> throw new IllegalStateException("it sent something that is not the Redis protocol");
        };
    }

    /** The position after the whole element that starts here. */
    static int skip(byte[] data, int start, int limit) {
        int at = start;
        for (long left = 1; left > 0; left--) {
            left += children(data, at);
            at = lineEnd(data, at, limit) + bodyLength(data, at);
        }
        return at;
    }

    static int lineLength(int number) {
        int digits = 1;
        for (int rest = number; rest >= 10; rest /= 10) {
            digits++;
        }
        return 1 + digits + CRLF;
    }

    /** Writes a type and a number, and returns the position after them. */
    static int writeLine(byte[] out, int start, char type, int number) {
        int end = start + lineLength(number);
        out[start] = (byte) type;
        for (int i = end - CRLF - 1, rest = number; i > start; i--, rest /= 10) {
            out[i] = (byte) ('0' + rest % 10);
        }
        return endLine(out, end - CRLF);
    }

    static int bulkLength(Bytes body) {
        return lineLength(body.length()) + body.length() + CRLF;
    }

    static int writeBulk(byte[] out, int start, Bytes body) {
        return endLine(out, write(out, writeLine(out, start, '$', body.length()), body));
    }

    static int write(byte[] out, int start, Bytes bytes) {
        System.arraycopy(bytes.data(), bytes.from(), out, start, bytes.length());
        return start + bytes.length();
    }

    private static int endLine(byte[] out, int at) {
        out[at] = '\r';
        out[at + 1] = '\n';
        return at + CRLF;
    }
}
