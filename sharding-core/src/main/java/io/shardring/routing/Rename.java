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
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import io.shardring.settings.ShardringSettings;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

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
    private static final Lua INSTALL = new Lua("drop", "rename-install");
    private static final Lua FINISH = new Lua("deadline", "drop", "rename-lock", "rename-finish");
    private static final Lua UNLOCK = new Lua("rename-lock", "rename-unlock");
    private static final Lua UNDO = new Lua("drop", "rename-undo");
    private static final Duration LOCK_POLL = Duration.ofMillis(2);
    private static final int COPIES_BEFORE_PARKING = 3;

    private final Ring ring;
    private final Rules rules;
    private final Loop loop;
    private final ShardringSettings settings;

    Rename(Ring ring, Rules rules, Loop loop, ShardringSettings settings) {
        this.ring = ring;
        this.rules = rules;
        this.loop = loop;
        this.settings = settings;
    }

    CompletableFuture<Reply> run(Call call) {
        return new Run(call).begin(settings.stagingLimit());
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

        Run(Call call) {
            this.call = call;
            name = call.command().name();
            from = call.command().keys().get(0);
            to = call.command().keys().get(1);
        }

        CompletableFuture<Reply> begin(long limit) {
            Topology topology = ring.topology();
            Node source = topology.owner(from);
            List<Bytes> keys = source == topology.owner(to) ? List.of(from, to) : List.of(from);
            Request begin = BEGIN.call(keys, token, settings.timeout().toMillis(), limit, name);
            return call.send(source, begin).thenApply(Answer::of).thenCompose(answer -> switch (answer.word) {
                case "done" -> completedFuture(answer.details.get(0));
                case "locked" -> loop.after(LOCK_POLL).thenCompose(ignored -> begin(limit));
                case "large" -> {
                    rules.needsOneNode(Stage.tooLarge(
                            call.command(), to, from, answer.details.get(0).integer(), limit));
                    yield begin(Long.MAX_VALUE);
                }
                default -> installFirst(answer);
            });
        }

        private CompletableFuture<Reply> installFirst(Answer copy) {
            return call.send(ring.topology().owner(to), install(copy, name))
                    .thenApply(Answer::of)
                    .whenComplete((installed, failure) -> {
                        if (failure != null || installed.word.equals("taken")) {
                            regardless(from, UNLOCK.call(List.of(from), token));
                        }
                    })
                    .thenCompose(installed -> installed.word.equals("taken")
                            ? completedFuture(Reply.integer(0))
                            : finish(copy, installed, 1)
                                    .exceptionallyCompose(failure -> failedFuture(halfDone(failure))));
        }

        private Request install(Answer copy, String command) {
            return INSTALL.call(List.of(to), command, copy.detail(0), copy.detail(1));
        }

        private CompletableFuture<Reply> finish(Answer copy, Answer installed, int copies) {
            Request finish =
                    FINISH.call(List.of(from), token, copy.detail(1), copy.detail(2), copies >= COPIES_BEFORE_PARKING);
            return regardless(from, finish).thenCompose(answer -> switch (answer.word) {
                case "done" -> completedFuture(success());
                case "gone" -> lostRace(installed);
                case "changed" ->
                    regardless(to, install(answer, "RENAME"))
                            .thenCompose(
                                    again -> finish(answer, new Answer(installed.word, again.details), copies + 1));
                case "parked" ->
                    regardless(to, install(answer, "RENAME"))
                            .thenCompose(ignored -> regardless(from, UNLOCK.call(List.of(from), token)))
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
            return ring.topology().owner(key).line().call(request).thenApply(Answer::of);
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
