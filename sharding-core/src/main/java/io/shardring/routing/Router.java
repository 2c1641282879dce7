package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.node.Loop;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import io.shardring.settings.ShardringSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Opens sessions, and on the event loop gives each of their calls the treatment that its kind needs. */
public final class Router implements Ring.Listener {
    private static final CompletableFuture<?> SENT = completedFuture(true);

    private final ShardringSettings settings;
    private final Loop loop;
    private final Ring ring;
    private final Rules rules;

    private final Ordering ordering = new Ordering();
    private final Admission admission;
    private final Couriers couriers;
    private final HotKeys hotKeys;
    private final Scripts scripts;
    private final Dispatch dispatch;
    private final Forward forward;
    private final Split split;
    private final Stage stage;
    private final Rename rename;
    private final Broadcast broadcast;
    private final Blocking blocking;
    private final Learner learner;
    private final Set<Subscriber> subscribers = new HashSet<>();

    public Router(Ring ring) {
        this.ring = ring;
        settings = ring.settings();
        loop = ring.loop();
        rules = new Rules(ring);
        admission = new Admission(ring);
        couriers = new Couriers(loop);
        hotKeys = new HotKeys(ring);
        scripts = new Scripts(rules);
        dispatch = new Dispatch(ring);
        split = new Split(ring, dispatch);
        forward = new Forward(ring, dispatch, scripts, rules, split);
        stage = new Stage(dispatch, rules, settings.stagingLimit());
        rename = new Rename(ring, dispatch, rules);
        blocking = new Blocking(ring, dispatch, forward, ordering);
        broadcast = new Broadcast(ring, dispatch, scripts, blocking);
        learner = new Learner(ring);
        ring.listen(scripts);
        ring.listen(this);
        loop.everyTick(() -> List.copyOf(subscribers).forEach(Subscriber::tick));
    }

    /** A caller's connection. A shared one serves many callers at once, so it keeps no state for any of them. */
    public Session openSession(boolean shared) {
        return new Session(this, shared, null);
    }

    /** A connection that can subscribe. It gets messages and confirmations, on the event loop, as Redis sends them. */
    public Session openSubscriber(Consumer<Reply> messages) {
        return new Session(this, false, new Subscriber(ring, subscribers, messages));
    }

    /** For a client of the port, which starts with no name. */
    public Session openClient(Consumer<Reply> messages) {
        Session session = openSubscriber(messages);
        session.rename(Bytes.of(""));
        return session;
    }

    public ShardringSettings settings() {
        return settings;
    }

    public Loop loop() {
        return loop;
    }

    Transactions newTransactions() {
        return new Transactions(dispatch, forward, scripts);
    }

    /** Subscribers must be listening on a new node before anyone may publish there. */
    @Override
    public CompletableFuture<?> adopted(Topology topology) {
        return CompletableFuture.allOf(subscribers.stream()
                .map(subscriber -> subscriber.follow(topology))
                .toArray(CompletableFuture[]::new));
    }

    Rules rules() {
        return rules;
    }

    Scripts scripts() {
        return scripts;
    }

    Learner learner() {
        return learner;
    }

    Couriers couriers() {
        return couriers;
    }

    Admission admission() {
        return admission;
    }

    public HotKeys hotKeys() {
        return hotKeys;
    }

    /** Whether this is a thread that gives callers their outcomes, and so must never wait for one. */
    public boolean isOwnThread() {
        return loop.isCurrentThread() || OutcomeThread.isCurrent(loop);
    }

    /** Runs a call in its turn. */
    void route(Call call) {
        Command command = call.command();
        hotKeys.count(command.keys());
        if (ordering.isIdle() && (command.kind() == Kind.SPLIT || call.isOneStep())) {
            start(call, command, call.isOneStep());
        } else {
            ordering.enter(Claims.of(ring.topology(), call, command), () -> start(call, command, call.isOneStep()));
        }
    }

    /** Returns when later commands on the same keys may follow, which can be before the outcome is known. */
    private CompletableFuture<?> start(Call call, Command command, boolean oneStep) {
        try {
            if (call.isDone() && command.kind() != Kind.TRANSACTION) {
                return SENT;
            }
            if (oneStep) {
                forward.start(call, command);
                return SENT;
            }
            return startSteps(call, command);
        } catch (RuntimeException e) {
            return call.finishWith(failedFuture(e));
        }
    }

    private CompletableFuture<?> startSteps(Call call, Command command) {
        return switch (command.kind()) {
            case SPLIT -> sent(call.finishWith(split.run(call, command)));
            case STAGE -> call.finishWith(stage.run(call));
            case RENAME -> call.finishWith(rename.run(call));
            case BROADCAST -> {
                // During a move it can take two rounds, which the caller's next command must not come between.
                boolean twoRounds =
                        !ring.topology().isStable() && command.name().equals("KEYS");
                CompletableFuture<?> finished = call.finishWith(broadcast.run(call));
                yield twoRounds ? finished : SENT;
            }
            case BLOCKING -> blocking.start(call, command);
            case TRANSACTION -> call.session().transactions().start(call);
            case SUBSCRIBE -> sent(call.finishWith(call.session().subscriber().run(command)));
            case UNKNOWN -> learnAndStart(call);
            default -> throw new IllegalStateException(command.name() + " should have been answered by its session");
        };
    }

    /** For work whose commands are all in the nodes' queues already, which keep their order. */
    private static CompletableFuture<?> sent(CompletableFuture<?> unused) {
        return SENT;
    }

    private CompletableFuture<?> learnAndStart(Call call) {
        return learner.ask(call.command())
                .thenCompose(learnt -> {
                    rules.check(learnt);
                    return start(call, learnt, admission.isOneStep(learnt)).thenApply(ignored -> true);
                })
                .exceptionallyCompose(
                        failure -> call.finishWith(failedFuture(failure)).thenApply(ignored -> true));
    }

    /** Refuses new calls, lets those in flight finish, and closes the connections. Not for the event loop. */
    public void close() {
        admission.close();
        CompletableFuture.runAsync(
                        () -> {
                            List.copyOf(subscribers).forEach(Subscriber::close);
                            ring.close("Shardring is closed");
                        },
                        loop)
                .completeOnTimeout(null, settings.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .join();
        couriers.close(settings.timeout());
    }
}
