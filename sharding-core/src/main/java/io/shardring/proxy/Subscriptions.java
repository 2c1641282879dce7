package io.shardring.proxy;

import io.shardring.command.Command;
import io.shardring.resp.Protocol;
import io.shardring.resp.Reply;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes a client's confirmations and messages, in the order in which Redis would. */
final class Subscriptions implements Consumer<Reply> {
    /** About what one subscription's objects take, apart from its name. */
    private static final int OVERHEAD = 128;

    private final Outbox outbox;
    private final Login login;
    private long plain;
    private long patterns;
    private long sharded;
    private long held;
    private boolean subscribing;
    private boolean closed;

    Subscriptions(Outbox outbox, Login login) {
        this.outbox = outbox;
        this.login = login;
    }

    /** In RESP2 a reply looks like a message, so a subscriber may send little else than more subscriptions. */
    boolean allowOnlyMore() {
        return plain + sharded > 0 && login.protocol() == Protocol.RESP2;
    }

    long held() {
        return held;
    }

    void begin(Command command) {
        subscribing = !command.name().contains("UN");
    }

    /** The reply to write, if any. The confirmations have been written already. */
    @Nullable
    Reply end(Reply reply) {
        subscribing = false;
        return reply.isPush() ? null : reply;
    }

    @Override
    public void accept(Reply push) {
        if (closed) {
            return;
        }
        Protocol protocol = login.protocol();
        List<Reply> fields = push.elements();
        String kind = fields.get(0).text();
        fields.replaceAll(field -> field.isNull() ? protocol.nil() : field);
        Reply reply = protocol.push(fields);
        if (!kind.endsWith("message")) {
            long before = plain + sharded;
            count(kind, fields.get(2).integer());
            held += (plain + sharded - before) * (fields.get(1).frame().length() + OVERHEAD);
            outbox.push(reply);
        } else if (subscribing) {
            // One node can deliver before the others have confirmed.
            outbox.append(reply);
        } else if (plain + sharded > 0) {
            outbox.push(reply);
        }
    }

    private void count(String kind, long count) {
        if (kind.equals("ssubscribe") || kind.equals("sunsubscribe")) {
            sharded = count;
        } else {
            patterns += kind.startsWith("p") ? count - plain : 0;
            plain = count;
        }
    }

    void close() {
        closed = true;
    }

    @Override
    public String toString() {
        return "sub=" + (plain - patterns) + " psub=" + patterns + " ssub=" + sharded;
    }
}
