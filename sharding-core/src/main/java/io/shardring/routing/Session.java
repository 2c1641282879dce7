package io.shardring.routing;

import io.lettuce.core.RedisException;
import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.command.Options;
import io.shardring.error.CommandRefusedException;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a caller sees as one connection to one Redis. It has no socket of its own, and is cheap to open.
 *
 * <p>As on Redis, a command that blocks, watches or subscribes holds back the session's later ones. A shared session
 * holds nothing back, and refuses transactions.
 */
public final class Session {
    private static final String CLOSED = "before its connection was closed";

    private final Router router;
    private final boolean shared;
    private final @Nullable Subscriber subscriber;
    private final @Nullable TransactionBuffer buffer;
    private final Set<Call> blocked = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String name;
    private volatile boolean holdsSomething;
    private volatile boolean closed;
    private volatile boolean closedWhileBlocked;

    // These belong to the event loop.
    private final Queue<Call> backlog = new ArrayDeque<>(0);
    private @Nullable Transactions transactions;
    private boolean busy;

    Session(Router router, boolean shared, @Nullable Subscriber subscriber) {
        this.router = router;
        this.shared = shared;
        this.subscriber = subscriber;
        buffer = shared ? null : new TransactionBuffer(router);
        name = router.settings().clientName();
        holdsSomething = subscriber != null;
    }

    /**
     * Takes a request, on any thread. The outcome goes to the receiver.
     *
     * @param wake false if {@link #flush} will follow soon, as in a pipeline
     * @throws CommandRefusedException inside {@code MULTI} only, where nobody is waiting for the receiver
     */
    public void submit(Request request, Receiver receiver, boolean wake) {
        submit(classify(request), receiver, wake);
    }

    public Command classify(Request request) {
        return router.learner().classify(request);
    }

    /** Asks a node about a command that the table lacks. On the event loop only. */
    public CompletableFuture<Command> learn(Command unknown) {
        return router.learner().ask(unknown);
    }

    /** Takes a request that has been classified, as {@link #submit(Request, Receiver, boolean)} does. */
    public void submit(Command command, Receiver receiver, boolean wake) {
        if (buffer != null && !closed && buffer.queue(command, receiver)) {
            return;
        }
        try {
            if (closed) {
                throw new RedisException("The connection is closed. The command was not sent.");
            }
            if (command.kind() == Kind.TRANSACTION) {
                submitTransactional(command, receiver, wake);
            } else if (command.kind() == Kind.CONNECTION) {
                receiver.answer(answerLocally(command));
            } else {
                router.rules().check(command);
                router.admission().admit(this, command, receiver, wake);
            }
        } catch (RedisException e) {
            receiver.fail(e);
        }
    }

    private void submitTransactional(Command command, Receiver receiver, boolean wake) {
        if (buffer == null) {
            throw new CommandRefusedException(command.name() + " cannot run on the connection that all callers share."
                    + " Use multi(), watch() and exec(), which take one of their own.");
        }
        if (command.name().equals("WATCH")) {
            holdsSomething = true;
        }
        buffer.control(command, receiver, (whole, outcome) -> router.admission().admit(this, whole, outcome, wake));
    }

    private Reply answerLocally(Command command) {
        Request request = command.request();
        int database = router.settings().database();
        if (command.name().equals("SELECT") && request.count(1) != database) {
            throw new CommandRefusedException("SELECT cannot leave database " + database
                    + ", which holds the ring. Use a second ring or connection factory for another database.");
        }
        String current = name;
        return switch (command.name()) {
            case "CLIENT SETNAME" ->
                request.size() == 3 ? rename(request.argument(2)) : Reply.wrongArguments(command.name());
            case "CLIENT GETNAME" -> current == null ? request.protocol().nil() : Reply.bulk(current);
            default -> Reply.OK;
        };
    }

    /** Gives Redis's reply to {@code CLIENT SETNAME}. */
    public Reply rename(Bytes newName) {
        if (!newName.text().matches("[!-~]{0,1024}")) {
            return Reply.error("ERR Client names cannot contain spaces, newlines or special characters.");
        }
        name = newName.length() == 0 ? null : newName.text();
        return Reply.OK;
    }

    public @Nullable String name() {
        return name;
    }

    /** Whether {@code MULTI} has been sent, and its end has not. */
    public boolean inTransaction() {
        return buffer != null && buffer.isOpen();
    }

    /** Notes that a command failed before it was submitted, so that an open transaction does not run without it. */
    public void spoilTransaction(RuntimeException cause) {
        if (buffer != null) {
            buffer.spoil(cause);
        }
    }

    /** Sends what was submitted without waking the event loop. */
    public void flush() {
        router.loop().wake();
    }

    /** Ends the session's blocked calls, watches and subscriptions. Its other calls still finish. */
    public void close() {
        closed = true;
        if (buffer != null) {
            buffer.abandon();
        }
        if (holdsSomething) {
            // On this thread, so that they are dropped before the caller's next command is sent.
            List<Call> waiting =
                    blocked.stream().filter(call -> !call.isAnswered()).toList();
            closedWhileBlocked = !waiting.isEmpty();
            waiting.forEach(call -> call.giveUp(CLOSED));
            router.loop().execute(this::release);
        }
    }

    Couriers couriers() {
        return router.couriers();
    }

    boolean isShared() {
        return shared;
    }

    /** Whether its next call must wait for one that is blocked in Redis. */
    boolean isBlocked() {
        return !shared && !blocked.isEmpty();
    }

    /** Notes a call that waits in Redis, before it is admitted. */
    void blocks(Call call) {
        holdsSomething = true;
        blocked.add(call);
        call.ending().thenRun(() -> blocked.remove(call));
    }

    Subscriber subscriber() {
        if (subscriber == null) {
            throw new CommandRefusedException("This connection cannot receive messages, so it cannot subscribe."
                    + " Use subscribe(), a listener container or connectPubSub().");
        }
        return subscriber;
    }

    Transactions transactions() {
        if (transactions == null) {
            transactions = router.newTransactions();
        }
        return transactions;
    }

    void accept(Call call) {
        if (busy) {
            call.deadline().suspend();
            backlog.add(call);
            return;
        }
        if (!shared && holdsBack(call)) {
            busy = true;
            call.ending().thenRunAsync(this::resume, router.loop());
        }
        router.route(call);
    }

    private boolean holdsBack(Call call) {
        Command command = call.command();
        return switch (command.kind()) {
            case BLOCKING, SUBSCRIBE -> true;
            case TRANSACTION -> command.name().equals("WATCH") || transactions().isWatching();
            case BROADCAST -> Options.waitNanos(command) > 0;
            default -> false;
        };
    }

    private void resume() {
        busy = false;
        while (!busy && !backlog.isEmpty()) {
            Call call = backlog.remove();
            call.deadline().restart();
            if (closedWhileBlocked) {
                // Redis drops what follows a blocked command when its connection closes.
                call.giveUp(CLOSED);
            }
            accept(call);
        }
        if (closed && !busy && transactions != null) {
            transactions.unwatch();
        }
    }

    private void release() {
        if (subscriber != null) {
            subscriber.close();
        }
        if (!busy) {
            resume();
        }
    }
}
