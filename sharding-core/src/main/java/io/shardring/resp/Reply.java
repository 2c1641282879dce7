package io.shardring.resp;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One whole reply, kept as the bytes that Redis sent, so that it can be passed on exactly. Immutable until it is recycled. */
public final class Reply {
    public static final Reply OK = status("OK");
    public static final Reply NULL = line('_', "");

    private final Bytes frame;

    Reply(Bytes frame) {
        this.frame = frame;
    }

    public static Reply status(String text) {
        return line('+', text);
    }

    /** A line break in the text would end the reply early, so it becomes a space. */
    public static Reply error(String text) {
        return line('-', text.replace('\r', ' ').replace('\n', ' '));
    }

    /** Redis's error for a command with too few or too many arguments. */
    public static Reply wrongArguments(String command) {
        return error("ERR wrong number of arguments for '"
                + command.replace(' ', '|').toLowerCase(Locale.ROOT) + "' command");
    }

    public static Reply integer(long value) {
        return line(':', Long.toString(value));
    }

    public static Reply decimal(String text) {
        return line(',', text);
    }

    static Reply line(char type, String text) {
        return new Reply(Bytes.of(type + text + "\r\n"));
    }

    public static Reply bulk(Bytes body) {
        byte[] frame = new byte[Resp.bulkLength(body)];
        Resp.writeBulk(frame, 0, body);
        return new Reply(Bytes.of(frame));
    }

    public static Reply bulk(String text) {
        return bulk(Bytes.of(text));
    }

    static Reply verbatim(String text) {
        Reply reply = bulk("txt:" + text);
        reply.frame.data()[0] = '=';
        return reply;
    }

    public static Reply array(List<Reply> elements) {
        return aggregate('*', elements.size(), elements);
    }

    public static Reply set(List<Reply> elements) {
        return aggregate('~', elements.size(), elements);
    }

    public static Reply push(List<Reply> elements) {
        return aggregate('>', elements.size(), elements);
    }

    /** A map of keys and values in turn. */
    public static Reply map(List<Reply> elements) {
        return aggregate('%', elements.size() / 2, elements);
    }

    private static Reply aggregate(char type, int count, List<Reply> elements) {
        int length = Resp.lineLength(count);
        for (Reply element : elements) {
            length = Math.addExact(length, element.frame.length());
        }
        byte[] frame = new byte[length];
        int at = Resp.writeLine(frame, 0, type, count);
        for (Reply element : elements) {
            at = Resp.write(frame, at, element.frame);
        }
        return new Reply(Bytes.of(frame));
    }

    /** One array of all the arrays' elements. Each place takes the next element of the array with the number given for it. */
    public static Reply interleave(List<Reply> arrays, int[] sources) {
        int[] next = new int[arrays.size()];
        int length = Resp.lineLength(sources.length);
        for (int i = 0; i < next.length; i++) {
            Bytes array = arrays.get(i).frame;
            next[i] = Resp.lineEnd(array.data(), array.from(), array.to());
            length = Math.addExact(length, array.to() - next[i]);
        }
        byte[] frame = new byte[length];
        int at = Resp.writeLine(frame, 0, '*', sources.length);
        for (int source : sources) {
            Bytes array = arrays.get(source).frame;
            int start = next[source];
            next[source] = Resp.skip(array.data(), start, array.to());
            System.arraycopy(array.data(), start, frame, at, next[source] - start);
            at += next[source] - start;
        }
        return new Reply(Bytes.of(frame));
    }

    public Bytes frame() {
        return frame;
    }

    /** Gives up a large string's memory, for a later reply. Neither this reply nor its bytes may be used afterwards. */
    public void recycle() {
        if (isRecyclable()) {
            SpareArrays.give(frame.data());
        }
    }

    /** Nothing comes before it in its array, and {@link ReplyReader} sees that nothing follows. */
    boolean isRecyclable() {
        return frame.length() >= SpareArrays.LARGE && frame.from() == 0 && isBulk();
    }

    private byte type() {
        return frame.data()[frame.from()];
    }

    public boolean isError() {
        return type() == '-' || type() == '!';
    }

    /** Whether this is the error for a command that the user may not run, or that the server has had removed. */
    public boolean isForbidden() {
        return isError() && (text().startsWith("NOPERM") || text().startsWith("ERR unknown command"));
    }

    /** The value for a key of a map, or a null. */
    public Reply field(String key) {
        List<Reply> elements = elements();
        for (int i = 0; i + 1 < elements.size(); i += 2) {
            if (elements.get(i).text().equals(key)) {
                return elements.get(i + 1);
            }
        }
        return NULL;
    }

    /** Whether it is one string, and not a null. */
    public boolean isBulk() {
        return type() == '$' && !isNull();
    }

    public boolean isPush() {
        return type() == '>';
    }

    public boolean isMap() {
        return type() == '%';
    }

    public boolean isAggregate() {
        return !isNull() && (type() == '*' || type() == '~' || isMap() || isPush());
    }

    public boolean isNull() {
        return type() == '_' || ((type() == '$' || type() == '*') && frame.data()[frame.from() + 1] == '-');
    }

    /** This reply, unless it is an error, which is thrown. */
    public Reply orThrow() {
        if (isError()) {
            throw new ErrorReply(this);
        }
        return this;
    }

    /** The value of an integer reply. An error is thrown. */
    public long integer() {
        return Resp.number(orThrow().frame.data(), frame.from());
    }

    /** The content of a string, status or error. A null has none. */
    public Bytes bytes() {
        if (isNull()) {
            return frame.slice(0, 0);
        }
        int start = frame.from() + 1;
        if (Resp.bodyLength(frame.data(), frame.from()) > 0) {
            // A verbatim string starts with its format, such as "txt:".
            start = Resp.lineEnd(frame.data(), frame.from(), frame.to()) + (type() == '=' ? 4 : 0);
        }
        return new Bytes(frame.data(), start, frame.to() - Resp.CRLF);
    }

    public String text() {
        return bytes().text();
    }

    /** The contents of an array of bulk strings, in a list that the caller may change. An error is thrown. */
    public List<Bytes> strings() {
        byte[] data = orThrow().frame.data();
        int count = (int) Resp.children(data, frame.from());
        List<Bytes> strings = new ArrayList<>(count);
        int at = Resp.lineEnd(data, frame.from(), frame.to());
        for (int i = 0; i < count; i++) {
            int start = Resp.lineEnd(data, at, frame.to());
            at = start + Resp.bodyLength(data, at);
            strings.add(new Bytes(data, start, at - Resp.CRLF));
        }
        return strings;
    }

    /** The elements of an array or set, or a map's keys and values in turn. A null has none. An error is thrown. */
    public List<Reply> elements() {
        byte[] data = orThrow().frame.data();
        int count = (int) Resp.children(data, frame.from());
        List<Reply> elements = new ArrayList<>(count);
        int at = Resp.lineEnd(data, frame.from(), frame.to());
        for (int i = 0; i < count; i++) {
            int start = at;
            at = Resp.skip(data, at, frame.to());
            elements.add(new Reply(new Bytes(data, start, at)));
        }
        return elements;
    }

    @Override
    public String toString() {
        return frame.quoted();
    }
}
