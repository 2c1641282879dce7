package io.shardring.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.resp.Bytes;
import io.shardring.resp.Protocol;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.routing.Session;
import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A client's {@code AUTH} and {@code HELLO}. The port has one user, {@code default}, as Redis has with {@code requirepass}. */
final class Login {
    private static final Bytes USER = Bytes.of("default");
    private static final Reply WRONG = Reply.error("WRONGPASS invalid username-password pair or user is disabled.");

    private final Clients clients;
    private final long id;
    private final @Nullable String password;
    private Protocol protocol = Protocol.RESP2;
    private boolean done;

    Login(Clients clients, long id) {
        this.clients = clients;
        this.id = id;
        password = clients.settings().password();
        done = password == null;
    }

    boolean isDone() {
        return done;
    }

    Protocol protocol() {
        return protocol;
    }

    void reset() {
        protocol = Protocol.RESP2;
        done = password == null;
    }

    Reply auth(Request request) {
        return switch (request.size()) {
            case 1 -> Reply.wrongArguments("auth");
            case 2 ->
                password == null
                        ? Reply.error(
                                "ERR AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?")
                        : check(USER, request.argument(1));
            case 3 -> check(request.argument(1), request.argument(2));
            default -> Reply.error("ERR syntax error");
        };
    }

    private Reply check(Bytes user, Bytes given) {
        boolean right = user.equals(USER)
                && (password == null || MessageDigest.isEqual(given.detached().data(), password.getBytes(UTF_8)));
        done |= right;
        return right ? Reply.OK : WRONG;
    }

    Reply hello(Request request, Session session, String version) {
        long wanted = request.size() > 1 ? request.count(1) : protocol.version();
        if (wanted != Protocol.RESP2.version()
                && (wanted != Protocol.RESP3.version() || !clients.ring().speaksResp3())) {
            return Reply.error(
                    wanted < 0
                            ? "ERR Protocol version is not an integer or out of range"
                            : "NOPROTO unsupported protocol version");
        }
        Reply outcome = options(request, session);
        if (outcome.isError()) {
            return outcome;
        }
        protocol = wanted == Protocol.RESP2.version() ? Protocol.RESP2 : Protocol.RESP3;
        return protocol.map(List.of(
                Reply.bulk("server"),
                Reply.bulk("redis"),
                Reply.bulk("version"),
                Reply.bulk(version),
                Reply.bulk("proto"),
                Reply.integer(wanted),
                Reply.bulk("id"),
                Reply.integer(id),
                Reply.bulk("mode"),
                Reply.bulk("standalone"),
                Reply.bulk("role"),
                Reply.bulk("master"),
                Reply.bulk("modules"),
                Reply.array(List.of())));
    }

    private Reply options(Request request, Session session) {
        Bytes name = null;
        for (int at = 2; at < request.size(); ) {
            if (request.word(at).equals("AUTH") && at + 2 < request.size()) {
                if (check(request.argument(at + 1), request.argument(at + 2)).isError()) {
                    return WRONG;
                }
                at += 3;
            } else if (request.word(at).equals("SETNAME") && at + 1 < request.size()) {
                name = request.argument(at + 1);
                at += 2;
            } else {
                // Redis names the option, but a misplaced one can be the password.
                return Reply.error("ERR Syntax error in HELLO option");
            }
        }
        if (!done) {
            return Reply.error(
                    "NOAUTH HELLO must be called with the client already authenticated, or with its AUTH option");
        }
        return name == null ? Reply.OK : session.rename(name);
    }
}
