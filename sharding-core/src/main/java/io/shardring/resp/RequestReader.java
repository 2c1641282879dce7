package io.shardring.resp;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a client's bytes into requests. It trusts none of them: a request goes to a node as it came, and one that Redis
 * could not parse would close the connection that all clients share. Memory follows the bytes that have come, never a
 * length that the client announces.
 */
public final class RequestReader extends FrameReader {
    /** As in Redis. */
    static final int MAX_INLINE_BYTES = 64 * 1024;

    private static final int MAX_DIGITS = 10;
    private static final long INCOMPLETE = Long.MIN_VALUE;

    /** Of the unfinished request; 0 before its first line has been read. */
    private int argumentsLeft;

    private boolean inBody;

    /** The size of the largest request. */
    public record Limits(int arguments, int bytes) {}

    @Override
    long wanted(int unfinished) {
        return 2L * unfinished;
    }

    /**
     * The next request, or null until all of it has come. Empty ones are skipped.
     *
     * @param protocol the version in which it wants its reply
     */
    public @Nullable Request poll(Protocol protocol, Limits limits) {
        while (argumentsLeft == 0 && start < end) {
            if (data[start] != '*') {
                List<Bytes> words = inline(limits);
                if (words == null || !words.isEmpty()) {
                    return words == null ? null : Request.of(words).in(protocol);
                }
            } else if (!readCount(limits)) {
                return null;
            }
        }
        return argumentsLeft > 0 && readArguments(limits) ? Request.parse(cut(), protocol) : null;
    }

    private boolean readCount(Limits limits) {
        long count = number("invalid multibulk length");
        if (count > limits.arguments) {
            throw new MalformedRequestException(
                    "invalid multibulk length; the limit is " + limits.arguments + " arguments");
        } else if (count > 0) {
            argumentsLeft = (int) count;
        } else if (count != INCOMPLETE) {
            cut();
        }
        return count != INCOMPLETE;
    }

    private boolean readArguments(Limits limits) {
        for (; argumentsLeft > 0; argumentsLeft--) {
            if ((!inBody && !readLength(limits)) || next > end) {
                return false;
            }
            if (data[next - Resp.CRLF] != '\r' || data[next - 1] != '\n') {
                throw new MalformedRequestException("a bulk string does not end in CRLF");
            }
            inBody = false;
        }
        return true;
    }

    private boolean readLength(Limits limits) {
        if (next == end) {
            return false;
        } else if (data[next] != '$') {
            throw new MalformedRequestException(
                    "expected '$', got '" + new Bytes(data, next, next + 1).readable() + "'");
        }
        long length = number("invalid bulk length");
        if (length == INCOMPLETE) {
            return false;
        } else if (length < 0) {
            throw new MalformedRequestException("invalid bulk length");
        } else if (next - start + length + Resp.CRLF > limits.bytes) {
            throw new MalformedRequestException(
                    "invalid bulk length; the limit is " + limits.bytes + " bytes for a request");
        }
        next += (int) length + Resp.CRLF;
        inBody = true;
        return true;
    }

    /** Steps over the next line, if all of it has come. Like Redis, it takes no plus, no space and no leading zero. */
    private long number(String problem) {
        int first = next + (next + 1 < end && data[next + 1] == '-' ? 2 : 1);
        int at = first;
        while (at < end && at - first < MAX_DIGITS && data[at] >= '0' && data[at] <= '9') {
            at++;
        }
        if (at >= end || (data[at] == '\r' && at + 1 == end)) {
            return INCOMPLETE;
        }
        if (at == first || data[at] != '\r' || data[at + 1] != '\n' || (data[first] == '0' && at > next + 2)) {
            throw new MalformedRequestException(problem);
        }
        long value = Resp.number(data, next);
        next = at + Resp.CRLF;
        return value;
    }

    private @Nullable List<Bytes> inline(Limits limits) {
        int lineEnd = Resp.lineEnd(data, next, end);
        next = lineEnd < 0 ? end : lineEnd;
        if (next - start > Math.min(MAX_INLINE_BYTES, limits.bytes)) {
            throw new MalformedRequestException("too big inline request");
        } else if (lineEnd < 0) {
            return null;
        }
        List<Bytes> words = new InlineWords(cut()).read();
        if (words.size() > limits.arguments) {
            throw new MalformedRequestException(
                    "too big inline request; the limit is " + limits.arguments + " arguments");
        }
        return words;
    }
}
