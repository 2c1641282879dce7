package io.shardring.reshard.fault;

/** Text by which a relay knows each step of the protocol among an instance's requests. */
final class Steps {
    static final String LOGIN = "HELLO";
    static final String POLL = "HGET\r\n$15\r\n__ring__:record";
    static final String READ_RECORD = "HMGET\r\n$15\r\n__ring__:record";
    static final String WRITE_RECORD = "'HSET', KEYS[1], 'record'";
    static final String LIST_CLIENTS = "CLIENT\r\n$4\r\nLIST";
    static final String CLAIM = "'HSET', '__ring__:claims'";
    static final String EXPORT = "'DUMP', key";
    static final String IMPORT = "'RESTORE', key";
    static final String DROP = "'RENAME', key";
    static final String DELETE_CLAIMS = "UNLINK\r\n$15\r\n__ring__:claims";

    private Steps() {}

    /** Turns each poll of the record into a command that fails. */
    static String withoutPolls(String requests) {
        return requests.replace(POLL, POLL.replace("HGET", "NONE"));
    }
}
