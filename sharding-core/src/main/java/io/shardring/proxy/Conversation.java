package io.shardring.proxy;

import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.RedisException;
import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.error.CommandRefusedException;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.resp.RequestReader;
import io.shardring.routing.Receiver;
import io.shardring.routing.Session;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of each of one client's commands, and keeps the state that Redis keeps for a connection. */
final class Conversation {
    private static final RequestReader.Limits BEFORE_LOGIN = new RequestReader.Limits(10, 16 * 1024);
    /** About what a queued command's objects take, apart from its arguments. */
    private static final int OVERHEAD = 256;

    private static final Duration TRY_AGAIN = Duration.ofMillis(2);
    private static final Set<String> WHILE_SUBSCRIBED = Set.of("PING", "QUIT", "RESET");

    private final Clients clients;
    private final Connection connection;
    private final Outbox outbox;
    private final Login login;
    private Subscriptions subscriptions;
    private Session session;

    /** What must happen before the next request is read. It returns false while it still has to wait. */
    private @Nullable BooleanSupplier unfinished;

    private @Nullable Pending blocking;

    /** The memory of the commands that wait for {@code EXEC}. */
    private long queued;

    private int members;

    Conversation(Clients clients, Connection connection, Outbox outbox) {
        this.clients = clients;
        this.connection = connection;
        this.outbox = outbox;
        login = new Login(clients, connection.id());
        subscriptions = new Subscriptions(outbox, login);
        session = clients.router().openClient(subscriptions);
    }

    /** Whether some command waits in Redis. */
    boolean isBlocked() {
        return blocking != null;
    }

    boolean isLoggedIn() {
        return login.isDone();
    }

    /** The memory that its open transaction and its subscriptions take. */
    long held() {
        return queued + subscriptions.held();
    }

    /** Returns whether the next request may be read. */
    boolean catchUp() {
        for (BooleanSupplier step = unfinished; step != null; step = unfinished) {
            unfinished = null;
            if (!step.getAsBoolean()) {
                unfinished = step;
                return false;
            }
        }
        return true;
    }

    /** Returns false if no whole request has come. */
    boolean read(RequestReader reader) {
        Request request = reader.poll(login.protocol(), login.isDone() ? clients.limits() : BEFORE_LOGIN);
        if (request == null) {
            return false;
        }
        Command command = session.classify(request);
        boolean wasInTransaction = session.inTransaction();
        if (command.kind() == Kind.FORWARD
                && !wasInTransaction
                && login.isDone()
                && !subscriptions.allowOnlyMore()
                && !command.name().equals("PFDEBUG")) {
            submit(command);
        } else {
            examine(command);
        }
        members = wasInTransaction ? members + 1 : 0;
        if (session.inTransaction() || command.name().equals("WATCH")) {
            queued += request.frame().length() + OVERHEAD;
        } else if (wasInTransaction || command.name().equals("UNWATCH")) {
            queued = 0;
        }
        if (queued > clients.limits().bytes()) {
            unfinished = null;
            connection.reject("Protocol error: the limit is " + clients.limits().bytes() + " bytes for a transaction");
        }
        return true;
    }

    private void examine(Command command) {
        // The table has one row for most of CLIENT's subcommands.
        String name =
                command.name().equals("CLIENT") ? "CLIENT " + command.request().word(1) : command.name();
        Optional<Reply> miscounted = Arities.ownObjection(name, command.request());
        if (name.equals("POST") || name.equals("HOST:")) {
            connection.drop("it sent an HTTP request, which a web page can make a browser do");
        } else if (name.equals("QUIT")) {
            connection.quit(Reply.OK);
        } else if (miscounted.isPresent()) {
            object(miscounted.get());
        } else if (name.equals("RESET")) {
            alone(this::reset);
        } else if (!login.isDone() && !name.equals("AUTH") && !name.equals("HELLO")) {
            outbox.append(Reply.error("NOAUTH Authentication required."));
        } else if (subscriptions.allowOnlyMore()
                && command.kind() != Kind.SUBSCRIBE
                && !WHILE_SUBSCRIBED.contains(name)) {
            outbox.append(Reply.error("ERR Can't execute '"
                    + Bytes.of(name.replace(' ', '|').toLowerCase(Locale.ROOT)).readable()
                    + "': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context"));
        } else if (session.inTransaction() && command.kind() != Kind.TRANSACTION) {
            after(
                    clients.arities().objection(command),
                    objection -> objection.ifPresentOrElse(this::object, () -> guardAndSubmit(command)));
        } else if (!answerHere(name, command.request())) {
            guardAndSubmit(command);
        }
    }

    private void object(Reply error) {
        session.spoilTransaction(Errors.aborted());
        outbox.append(error);
    }

    /** Returns false unless the command is about this connection. */
    private boolean answerHere(String name, Request request) {
        switch (name) {
            case "AUTH" -> outbox.append(login.auth(request));
            case "HELLO" ->
                alone(() -> after(clients.version(), version -> outbox.append(login.hello(request, session, version))));
            // Drivers test their connections with it, and one node that is down must not make them all fail.
            case "PING" -> outbox.append(ping(request));
            case "CLIENT LIST" ->
                outbox.append(login.protocol()
                        .text(clients.all().stream().map(Connection::describe).collect(Collectors.joining())));
            case "CLIENT ID" -> outbox.append(Reply.integer(connection.id()));
            case "CLIENT INFO" -> outbox.append(login.protocol().text(connection.describe()));
            default -> {
                // The ring's database is the only one, and drivers take that to be 0.
                if (!name.equals("SELECT") || request.count(1) != 0) {
                    return false;
                }
                outbox.append(Reply.OK);
            }
        }
        return true;
    }

    private Reply ping(Request request) {
        if (request.size() > 2) {
            return Reply.wrongArguments("ping");
        }
        Reply message = request.size() == 2 ? Reply.bulk(request.argument(1)) : Reply.bulk("");
        return subscriptions.allowOnlyMore()
                ? Reply.array(List.of(Reply.bulk("pong"), message))
                : request.size() == 2 ? message : Reply.status("PONG");
    }

    private void guardAndSubmit(Command command) {
        String refusal = Guard.refusal(command);
        if (refusal != null) {
            refuse(new CommandRefusedException(refusal));
        } else if (command.name().equals("FLUSHALL")) {
            // The nodes' other databases are not the port's.
            submit(session.classify(
                    Request.of("FLUSHDB", command.request().arguments(1)).in(login.protocol())));
        } else if (command.kind() == Kind.UNKNOWN && session.inTransaction()) {
            after(session.learn(command), this::submit);
        } else if (command.kind() == Kind.SUBSCRIBE && !session.inTransaction()) {
            alone(() -> {
                subscriptions.begin(command);
                submit(command);
            });
        } else {
            submit(command);
        }
    }

    private void refuse(RuntimeException failure) {
        session.spoilTransaction(failure);
        outbox.append(Errors.of(failure));
    }

    /** Does the work once all earlier commands have been answered. */
    private void alone(Runnable work) {
        unfinished = () -> {
            boolean quiet = outbox.waiting() == 0;
            if (quiet) {
                work.run();
            }
            return quiet;
        };
    }

    /** Reads no request until the future has completed, on the event loop, and the work has had its result. */
    private <T> void after(CompletableFuture<T> future, Consumer<T> work) {
        unfinished = () -> {
            if (!future.isDone()) {
                return false;
            }
            Throwable failure = Futures.failure(future);
            if (failure == null) {
                work.accept(future.join());
            } else {
                refuse(new RedisException(failure.getMessage(), failure));
            }
            return true;
        };
        future.whenComplete((ignored, failure) -> connection.pump());
    }

    private void submit(Command command) {
        Pending pending = new Pending(command);
        outbox.reserve(pending);
        offer(pending);
    }

    private void offer(Pending pending) {
        if (pending.command.kind() == Kind.SUBSCRIBE) {
            unfinished = pending::isFilled;
        }
        try {
            session.submit(pending.command, pending, true);
        } catch (RedisException e) {
            pending.fail(e);
        }
    }

    private void reset() {
        close();
        queued = 0;
        login.reset();
        subscriptions = new Subscriptions(outbox, login);
        session = clients.router().openClient(subscriptions);
        outbox.append(Reply.status("RESET"));
    }

    /** Ends the blocked commands, watches and subscriptions. */
    void close() {
        subscriptions.close();
        session.close();
    }

    String describe() {
        return "name=%s db=%s %s multi=%s resp=%s"
                .formatted(
                        requireNonNullElse(session.name(), ""),
                        clients.ring().settings().database(),
                        subscriptions,
                        session.inTransaction() ? members : -1,
                        login.protocol().version());
    }

    /** A command that the router has. */
    private final class Pending extends Outbox.Slot implements Receiver {
        final Command command;
        private long deferredAt;

        Pending(Command command) {
            super(command.request().frame().length());
            this.command = command;
        }

        @Override
        public void answer(Reply reply) {
            Loop loop = clients.ring().loop();
            if (!loop.isCurrentThread()) {
                loop.execute(() -> answer(reply));
                return;
            }
            if (blocking == this) {
                blocking = null;
            }
            outbox.fill(this, command.kind() == Kind.SUBSCRIBE ? subscriptions.end(reply) : reply);
        }

        @Override
        public void fail(RuntimeException failure) {
            answer(command.name().equals("EXEC") ? Errors.ofExec(failure) : Errors.of(failure));
        }

        /** Later commands stay unread. In the router they would take up room that all clients share, for as long. */
        @Override
        public void blocks(Runnable onCancel) {
            blocking = this;
            unfinished = this::isFilled;
        }

        /** A full queue slows the client, as it does a blocking caller. */
        @Override
        public boolean offersAgain() {
            long now = System.nanoTime();
            deferredAt = deferredAt == 0 ? now : deferredAt;
            if (command.kind() == Kind.TRANSACTION
                    || now - deferredAt > clients.ring().settings().timeout().toNanos()) {
                return false;
            }
            after(clients.ring().loop().after(TRY_AGAIN), ignored -> offer(this));
            return true;
        }

        /** All clients are served on one thread, which must not make them wait for each other. */
        @Override
        public Object caller() {
            return Conversation.this;
        }

        @Override
        public boolean isCancelled() {
            return false;
        }

        @Override
        public boolean mayWait() {
            return false;
        }
    }
}
