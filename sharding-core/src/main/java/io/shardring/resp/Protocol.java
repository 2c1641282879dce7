package io.shardring.resp;

import java.util.List;

/** A version of the Redis protocol, and the replies that differ between the versions. */
public enum Protocol {
    RESP2(2),
    RESP3(3);

    private final int version;

    Protocol(int version) {
        this.version = version;
    }

    public int version() {
        return version;
    }

    /** A missing string. */
    public Reply nil() {
        return this == RESP3 ? Reply.NULL : Reply.line('$', "-1");
    }

    /** A missing array. */
    public Reply nilArray() {
        return this == RESP3 ? Reply.NULL : Reply.line('*', "-1");
    }

    /** Of keys and values in turn. */
    public Reply map(List<Reply> elements) {
        return this == RESP3 ? Reply.map(elements) : Reply.array(elements);
    }

    public Reply push(List<Reply> elements) {
        return this == RESP3 ? Reply.push(elements) : Reply.array(elements);
    }

    /** Lines for people to read, as {@code INFO} gives them. */
    public Reply text(String text) {
        return this == RESP3 ? Reply.verbatim(text) : Reply.bulk(text);
    }
}
