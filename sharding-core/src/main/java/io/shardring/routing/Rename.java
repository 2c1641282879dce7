package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lettuce.core.RedisException;
import io.shardring.error.PartialFailureException;
import io.shardring.node.Futures;
import io.shardring.node.Loop;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Lua;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Ring;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Renames a key whose new name has another tag.
 *
 * <p>It locks the old name against other renames and copies the value, installs the copy under the new name, and only
 * then drops the old key: a crash can leave both keys, never neither. The drop happens only if the value is still the
 * one that was copied, so that no write is lost; otherwise the copy is made again. A key that keeps changing is taken
 * and parked on its node, until its last copy is installed.
 */
final class Rename {
    private static final Lua BEGIN = new Lua("size", "deadline", "rename-lock", "rename-begin");
    private static final Lua INSTALL = new Lua("drop", "rename-lock", "rename-install");
    private static final Lua FINISH = new Lua("deadline", "drop", "rename-lock", "rename-finish");
    private static final Lua UNLOCK = new Lua("rename-lock", "rename-unlock");
    private static final Lua UNDO = new Lua("drop", "rename-undo");
    private static final long MAX_BACK_OFF_MICROS = 4000;
    private static final int COPIES_BEFORE_PARKING = 3;

    private final Dispatch dispatch;
    private final Rules rules;
    private final Loop loop;
    private final ShardringSettings settings;

    Rename(Ring ring, Dispatch dispatch, Rules rules) {
        this.dispatch = dispatch;
        this.rules = rules;
        loop = ring.loop();
        settings = ring.settings();
    }

    CompletableFuture<Reply> run(Call call) {
        Run run = new Run(call);
        // If the key has moved on the way, a lock is left where it was.
        return run.begin()
                .thenCompose(reply ->
                        run.lockedOn.size() > 1 ? run.unlock().thenApply(ignored -> reply) : completedFuture(reply));
    }

    /** A script's answer: a word for what happened, then its details. */
    private record Answer(String word, List<Reply> details) {
        static Answer of(Reply reply) {
            List<Reply> elements = reply.elements();
            return new Answer(elements.get(0).text(), elements.subList(1, elements.size()));
        }

        Bytes detail(int index) {
            return details.get(index).bytes();
        }
    }

    private final class Run {
        private final Call call;
        private final String name;
        private final Bytes from;
        private final Bytes to;
        private final String token = UUID.randomUUID().toString();
        private final Set<Node> lockedOn = new HashSet<>();
        private long limit = settings.stagingLimit();

        Run(Call call) {
            this.call = call;
            name = call.command().name();
            from = call.command().keys().get(0);
            to = call.command().keys().get(1);
        }

        CompletableFuture<Reply> begin() {
            return dispatch.run(call, call.command(), topology -> {
                        Node source = topology.owner(from);
                        lockedOn.add(source);
                        List<Bytes> keys = source == topology.owner(to) ? List.of(from, to) : List.of(from);
                        return call.send(
                                topology,
                                source,
                                BEGIN.call(keys, token, settings.timeout().toMillis(), limit, name));
                    })
                    .thenApply(Answer::of)
                    .thenCompose(answer -> switch (answer.word) {
                        case "done" -> completedFuture(answer.details.get(0));
                        case "locked" -> beginAgain();
                        case "large" -> {
                            rules.needsOneNode(Stage.tooLarge(
                                    call.command(),
                                    to,
                                    from,
                                    answer.details.get(0).integer(),
                                    limit));
                            limit = Long.MAX_VALUE;
                            yield begin();
                        }
                        default -> installFirst(answer);
                    });
        }

        /** After a random time, so that two renames that are in each other's way do not meet for ever. */
        private CompletableFuture<Reply> beginAgain() {
            return loop.after(
                            Duration.ofNanos(1000 * ThreadLocalRandom.current().nextLong(MAX_BACK_OFF_MICROS)))
                    .thenCompose(ignored -> begin());
        }

        private CompletableFuture<Reply> installFirst(Answer copy) {
            Request install = INSTALL.call(List.of(to), name, copy.detail(0), copy.detail(1), "");
            return dispatch.run(call, call.command(), topology -> call.send(topology, topology.owner(to), install))
                    .thenApply(Answer::of)
                    .exceptionallyCompose(failure -> unlock().thenCompose(ignored -> failedFuture(failure)))
                    .thenCompose(installed -> switch (installed.word) {
                        case "taken" -> unlock().thenApply(ignored -> Reply.integer(0));
                        case "locked" -> unlock().thenCompose(ignored -> beginAgain());
                        default ->
                            finish(copy, installed, 1).exceptionallyCompose(failure -> failedFuture(halfDone(failure)));
                    });
        }

        private CompletableFuture<?> unlock() {
            return Futures.settled(lockedOn.stream()
                    .map(node -> node.line().call(UNLOCK.call(List.of(from), token)))
                    .toList());
        }

        private CompletableFuture<Answer> installAgain(Answer copy, Answer installed) {
            return regardless(
                    to, INSTALL.call(List.of(to), "RENAME", copy.detail(0), copy.detail(1), installed.detail(0)));
        }

        private CompletableFuture<Reply> finish(Answer copy, Answer installed, int copies) {
            if (copies > 2 * COPIES_BEFORE_PARKING) {
                throw new RedisException("each copy takes longer than the timeout");
            }
            Request finish = FINISH.call(
                    List.of(from),
                    token,
                    copy.detail(1),
                    copy.detail(2),
                    copies >= COPIES_BEFORE_PARKING,
                    settings.timeout().toMillis());
            return regardless(from, finish).thenCompose(answer -> switch (answer.word) {
                case "done" -> completedFuture(success());
                case "gone" -> lostRace(installed);
                case "changed" ->
                    installAgain(answer, installed)
                            .exceptionallyCompose(failure -> unlock().thenCompose(ignored -> failedFuture(failure)))
                            .thenCompose(
                                    again -> finish(answer, new Answer(installed.word, again.details), copies + 1));
                case "parked" ->
                    installAgain(answer, installed)
                            .exceptionally(failure -> {
                                throw new RedisException(Futures.cause(failure).getMessage()
                                        + "; the old key's last value is kept, as DUMP gives it, in the hash "
                                        + OwnKeys.PREFIX + "parked on its node");
                            })
                            .thenCompose(ignored -> unlock())
                            .thenApply(ignored -> success());
                default -> throw new RedisException("its lock ran out, and another rename may have won");
            });
        }

        /** The old key was deleted meanwhile. That came first, unless the copy has already replaced another value. */
        private CompletableFuture<Reply> lostRace(Answer installed) {
            if (installed.word.equals("replaced")) {
                return completedFuture(success());
            }
            return regardless(to, UNDO.call(List.of(to), installed.detail(0)))
                    .thenApply(undone -> undone.word.equals("undone") ? Reply.error("ERR no such key") : success());
        }

        /** Once a lock or a copy exists, the steps go on even if the caller has stopped waiting. */
        private CompletableFuture<Answer> regardless(Bytes key, Request request) {
            return dispatch.run(call, call.command().on(List.of(key)), () -> false, topology -> {
                        if (key.equals(from)) {
                            lockedOn.add(topology.owner(from));
                        }
                        return topology.send(topology.owner(key), request);
                    })
                    .thenApply(Answer::of);
        }

        private Reply success() {
            return name.equals("RENAME") ? Reply.OK : Reply.integer(1);
        }

        private PartialFailureException halfDone(Throwable failure) {
            Throwable cause = Futures.cause(failure);
            return new PartialFailureException(
                    name + " copied " + from.quoted() + " to " + to.quoted()
                            + " but did not finish, so both keys may exist: " + cause.getMessage(),
                    cause);
        }
    }
}
