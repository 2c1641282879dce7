package io.shardring.routing;

import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.RedisException;
import io.shardring.command.Command;
import io.shardring.command.CommandTable;
import io.shardring.command.Kind;
import io.shardring.error.CommandRefusedException;
import io.shardring.node.Futures;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects a session's commands from {@code MULTI} to {@code EXEC}, so that they go to one node as a whole. It works on
 * the caller's thread: Spring swallows a failure at {@code EXEC}, so a refusal must be thrown at the offending command.
 */
final class TransactionBuffer {
    private static final Reply QUEUED = Reply.status("QUEUED");
    private static final Request MULTI = Request.of("MULTI");

    private final Router router;
    private final List<Bytes> keys = new ArrayList<>(0);
    private final List<Command> members = new ArrayList<>(0);
    private final List<Receiver> receivers = new ArrayList<>(0);
    private volatile boolean open;
    private boolean watching;

    /** Why the next {@code EXEC} must fail. */
    private @Nullable RuntimeException refusal;

    TransactionBuffer(Router router) {
        this.router = router;
    }

    /** Takes the command if it belongs inside an open transaction. Throws if it can have no place there. */
    boolean queue(Command command, Receiver receiver) {
        if (!open || (command.kind() == Kind.TRANSACTION && !command.name().equals("UNWATCH"))) {
            return false;
        }
        synchronized (this) {
            receivers.add(receiver);
            guarded(() -> members.add(checked(command, receiver)));
        }
        receiver.answer(QUEUED);
        return true;
    }

    boolean isOpen() {
        return open;
    }

    synchronized void spoil(RuntimeException cause) {
        if (open && refusal == null) {
            refusal = cause;
        }
    }

    private void guarded(Runnable check) {
        try {
            check.run();
        } catch (RedisException e) {
            refusal = requireNonNullElse(refusal, e);
            throw e;
        }
    }

    private Command checked(Command given, Receiver receiver) {
        Command command = given.kind() == Kind.UNKNOWN ? learn(given, receiver) : given;
        Rules rules = router.rules();
        rules.check(command);
        boolean harmless = command.name().equals("PING");
        if (command.kind() == Kind.CONNECTION || command.kind() == Kind.SUBSCRIBE) {
            throw new CommandRefusedException(command.name() + " is about the connection, so it cannot be part of a"
                    + " transaction. Send it before MULTI.");
        } else if (command.kind() == Kind.BROADCAST && !harmless) {
            rules.needsOneNode(
                    command.name() + " needs every node, and a transaction runs on one. Send it outside MULTI.");
        } else if (command.kind() == Kind.SCRIPT) {
            router.scripts().checkKeyless(command, null);
        }
        addKeys("A transaction with " + command.name(), command);
        return command;
    }

    private Command learn(Command command, Receiver receiver) {
        if (!receiver.mayWait()) {
            throw new CommandRefusedException(
                    "A node must be asked where the keys of " + command.name() + " are, and this"
                            + " thread may not wait for that inside MULTI. Run the transaction through the blocking API.");
        }
        return Futures.join(router.loop().submit(() -> router.learner().ask(command)));
    }

    private void addKeys(String what, Command command) {
        List<Bytes> together = new ArrayList<>(keys.subList(0, Math.min(1, keys.size())));
        together.addAll(command.keys());
        router.rules().requireOneTag(what, together);
        keys.addAll(command.keys());
    }

    /** Handles {@code MULTI}, {@code EXEC}, {@code DISCARD}, {@code WATCH} and {@code UNWATCH}. */
    synchronized void control(Command command, Receiver receiver, BiConsumer<Command, Receiver> admit) {
        String name = command.name();
        if (open && name.equals("MULTI")) {
            receiver.answer(Reply.error("ERR MULTI calls can not be nested"));
        } else if (open && name.equals("WATCH")) {
            receiver.answer(Reply.error("ERR WATCH inside MULTI is not allowed"));
        } else if (!open && (name.equals("EXEC") || name.equals("DISCARD"))) {
            receiver.answer(Reply.error("ERR " + name + " without MULTI"));
        } else if (name.equals("MULTI")) {
            open = true;
            receiver.answer(Reply.OK);
        } else if (name.equals("WATCH")) {
            // A transaction must not run unguarded because its WATCH was refused.
            guarded(() -> {
                router.rules().check(command);
                addKeys("WATCH", command);
                watching = true;
                admit.accept(command, receiver);
            });
        } else if (name.equals("EXEC")) {
            exec(command, receiver, admit);
        } else {
            discard(receiver, admit);
        }
    }

    private void exec(Command exec, Receiver receiver, BiConsumer<Command, Receiver> admit) {
        TransactionOutcome outcome = new TransactionOutcome(receiver, List.copyOf(receivers));
        RuntimeException failure = refusal;
        if (failure == null) {
            List<Request> requests = new ArrayList<>(List.of(MULTI));
            members.forEach(member -> requests.add(member.request()));
            requests.add(exec.request());
            Command whole = new Command(
                    exec.spec(),
                    Request.sequence(requests).in(exec.request().protocol()),
                    exec.positions(),
                    List.copyOf(keys),
                    List.copyOf(members));
            try {
                admit.accept(whole, outcome);
                reset();
                return;
            } catch (RedisException e) {
                failure = e;
            }
        }
        discard(new TransactionOutcome.Failing(outcome, failure), admit);
    }

    private void discard(Receiver receiver, BiConsumer<Command, Receiver> admit) {
        boolean watched = watching;
        reset();
        if (watched) {
            admit.accept(CommandTable.classify(Request.of("UNWATCH")), receiver);
        } else {
            receiver.answer(Reply.OK);
        }
    }

    /** Fails the commands of a transaction that will never be run. */
    void abandon() {
        if (open) {
            synchronized (this) {
                receivers.forEach(member -> member.fail(new RedisException("The connection was closed before EXEC.")));
                reset();
            }
        }
    }

    private void reset() {
        keys.clear();
        members.clear();
        receivers.clear();
        open = false;
        watching = false;
        refusal = null;
    }
}
