package io.shardring.resp;

/** Carries one of Redis's own errors out of a chain of steps, so that it reaches the caller unchanged. */
public final class ErrorReply extends RuntimeException {
    private final transient Reply reply;

    ErrorReply(Reply reply) {
        super(reply.text(), null, false, false);
        this.reply = reply;
    }

    public Reply reply() {
        return reply;
    }
}
