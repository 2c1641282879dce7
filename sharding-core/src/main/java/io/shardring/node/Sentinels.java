package io.shardring.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lettuce.core.RedisException;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.settings.Address;
import io.shardring.settings.NodeConfig;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows a group's primary and replicas, by asking all of its Sentinels. Lettuce would ask only when it connects, and stay
 * with a frozen primary. This hears of a promotion at once, and closes every connection to the old primary.
 *
 * <p>Of Sentinels that disagree, the one with the highest epoch is right. One that is dead, or watches other groups, is
 * passed over. While none answers, the last known primary stays.
 */
public final class Sentinels {
    private static final System.Logger LOG = System.getLogger(Sentinels.class.getName());
    private static final long POLL_TICKS = Loop.ticks(Duration.ofSeconds(1));
    private static final long UNUSED_TICKS = Loop.ticks(Duration.ofSeconds(10));

    /** How long the first answer waits for the others, of which one may know of a later promotion. */
    private static final Duration SECOND_OPINION = Duration.ofMillis(100);

    /** Sentinel promotes no replica whose link has been down for more than so many {@code down-after-milliseconds}. */
    private static final long STALE_AFTER_PERIODS = 10;

    private final Address.Group group;
    private final Loop loop;
    private final Duration patience;
    private final List<Sentinel> sentinels;
    private final Set<Link> links = new HashSet<>();
    private final Set<Attempt> dials = new HashSet<>();
    private @Nullable View view;
    private long ticks;
    private long usedAt;

    /**
     * A replica, as Sentinel sees it.
     *
     * @param alive it answers
     * @param linked it follows the primary
     * @param priority the lowest is promoted first; 0 if Sentinel would not promote it at all
     */
    public record Replica(Address.Server address, boolean alive, boolean linked, long priority) {
        public boolean healthy() {
            return alive && linked;
        }
    }

    /** What one Sentinel says. */
    public record View(long epoch, Address.Server primary, List<Replica> replicas) {
        /**
         * How many replicas must confirm a write for Sentinel's next choice to have it. Sentinel takes, of the live
         * replicas with the best priority, the one that has received most, even if that has lost its link. {@code WAIT}
         * does not say who confirmed, so it takes one more than all the others to be sure of one of those.
         */
        public long confirmationsNeeded() {
            List<Long> priorities = replicas.stream()
                    .filter(replica -> replica.alive && !replica.address.equals(primary))
                    .map(Replica::priority)
                    .toList();
            return priorities.stream()
                    .filter(priority -> priority > 0)
                    .min(Comparator.naturalOrder())
                    .map(best -> priorities.size() - Collections.frequency(priorities, best) + 1)
                    .orElse(0);
        }
    }

    Sentinels(NodeConfig node, Address.Group group, Dialer dialer) {
        this.group = group;
        loop = dialer.loop();
        patience = dialer.timeout().dividedBy(4);
        sentinels = group.sentinels().stream()
                .map(address -> new Sentinel(node.sentinel(address), dialer))
                .toList();
    }

    /** The group as last seen, or null before any Sentinel has answered. */
    @Nullable
    View view() {
        return view;
    }

    /** Connects to the primary. If another is promoted meanwhile, it connects to that one. */
    CompletableFuture<Link> dialPrimary(Function<Address.Server, CompletableFuture<Link>> dial) {
        usedAt = ticks;
        View known = view;
        if (known == null) {
            return firstView().thenCompose(ignored -> dialPrimary(dial));
        }
        Attempt attempt = new Attempt();
        dials.add(attempt);
        dial.apply(known.primary).thenCompose(this::confirmed).whenComplete((link, failure) -> {
            dials.remove(attempt);
            if (failure != null) {
                refresh();
                attempt.completeExceptionally(failure);
            } else if (attempt.isDone()) {
                link.close("another server was promoted");
            } else {
                links.add(link);
                link.closed().thenRun(() -> links.remove(link));
                attempt.complete(link);
            }
        });
        return attempt.exceptionallyCompose(
                failure -> failure instanceof CancellationException ? dialPrimary(dial) : failedFuture(failure));
    }

    /**
     * A replaced primary that has just restarted still calls itself a primary, and has old data. So the first connection
     * after a break waits for the Sentinels' latest word, unless they are silent.
     */
    private CompletableFuture<Link> confirmed(Link link) {
        return links.isEmpty()
                ? CompletableFuture.anyOf(enough(refresh()), loop.after(patience))
                        .thenApply(ignored -> link)
                : completedFuture(link);
    }

    /** Completes when all have answered or failed, or soon after the first answer. */
    private CompletableFuture<Boolean> enough(List<CompletableFuture<Boolean>> answers) {
        CompletableFuture<Boolean> enough = new CompletableFuture<>();
        answers.forEach(answer ->
                answer.thenCompose(ignored -> loop.after(SECOND_OPINION)).thenAccept(enough::complete));
        Futures.settled(answers).thenAccept(enough::complete);
        return enough;
    }

    private CompletableFuture<?> firstView() {
        List<CompletableFuture<Boolean>> answers = refresh();
        return enough(answers).thenRun(() -> {
            if (view == null) {
                throw new RedisException("no Sentinel knows the group \"" + group.name() + "\" ("
                        + answers.stream()
                                .map(answer -> Dialer.reason(requireNonNull(Futures.failure(answer))))
                                .collect(Collectors.joining("; "))
                        + ")");
            }
        });
    }

    private List<CompletableFuture<Boolean>> refresh() {
        return sentinels.stream().map(Sentinel::ask).toList();
    }

    private void decide() {
        View before = view;
        View best = sentinels.stream()
                .flatMap(sentinel -> Stream.ofNullable(sentinel.answer))
                .max(Comparator.comparingLong(View::epoch)
                        .thenComparing(each -> before != null && each.primary.equals(before.primary)))
                .orElse(before);
        // A Sentinel that lags must not undo a promotion while the promoted server still takes connections. A lower
        // epoch with the same primary is believed: Sentinels that were set up afresh count from zero again.
        if (best == null
                || (before != null
                        && best.epoch < before.epoch
                        && !best.primary.equals(before.primary)
                        && !links.isEmpty())) {
            return;
        }
        view = best;
        if (before != null && !before.primary.equals(best.primary)) {
            LOG.log(
                    System.Logger.Level.INFO,
                    "The primary of the group \"" + group.name() + "\" is now " + best.primary.url() + ".");
            List<Attempt> abandoned = List.copyOf(dials);
            List.copyOf(links).forEach(link -> link.close("another server was promoted"));
            abandoned.forEach(attempt -> attempt.cancel(false));
        }
    }

    /** Returns false once nothing has used the group for a while, and then it is closed. */
    boolean tick() {
        usedAt = links.isEmpty() && dials.isEmpty() ? usedAt : ticks;
        boolean unused = ++ticks - usedAt > UNUSED_TICKS;
        if (unused) {
            close();
        }
        lines().forEach(Line::tick);
        if (ticks % POLL_TICKS == 0) {
            refresh();
        }
        return !unused;
    }

    private Stream<Line> lines() {
        return sentinels.stream().flatMap(sentinel -> Stream.of(sentinel.questions, sentinel.events));
    }

    void close() {
        lines().forEach(line -> line.close("its group is no longer used"));
    }

    /** A dial that is under way. It is cancelled if another server is promoted first. */
    private static final class Attempt extends CompletableFuture<Link> {}

    private final class Sentinel {
        final Line questions;
        final Line events;

        @Nullable
        View answer;

        Sentinel(NodeConfig server, Dialer dialer) {
            questions = dialer.line(server.name(), () -> dialer.dialSentinel(server), wasDown -> ask());
            events = dialer.line(
                    server.name(),
                    () -> dialer.dialSentinel(server).thenApply(this::listening),
                    wasDown -> subscribe());
        }

        private Link listening(Link link) {
            link.onUnasked(reply -> {
                boolean message =
                        reply.isAggregate() && reply.elements().get(0).text().equals("message");
                if (message && reply.elements().get(2).text().startsWith(group.name() + " ")) {
                    ask();
                }
                return message;
            });
            return link;
        }

        private void subscribe() {
            events.ask("SUBSCRIBE", "+switch-master");
        }

        /** During a failover, only the second question gives the promoted server. */
        CompletableFuture<Boolean> ask() {
            return questions
                    .call(Request.sequence(Stream.of("MASTER", "GET-MASTER-ADDR-BY-NAME", "REPLICAS")
                            .map(question -> Request.of("SENTINEL", question, group.name()))
                            .toList()))
                    .thenApply(this::read)
                    .whenComplete((seen, failure) -> {
                        answer = seen;
                        decide();
                    })
                    .thenApply(ignored -> true);
        }

        private View read(Reply sequence) {
            List<Reply> replies = sequence.elements();
            long epoch = number(replies.get(0), "config-epoch");
            List<Reply> primary = replies.get(1).elements();
            List<Replica> replicas = replies.get(2).isError()
                    ? List.of()
                    : replies.get(2).elements().stream().map(this::replica).toList();
            return new View(epoch, server(primary.get(0), primary.get(1)), replicas);
        }

        private Replica replica(Reply fields) {
            boolean tooStale = number(fields, "master-link-down-time")
                    > STALE_AFTER_PERIODS * number(fields, "down-after-milliseconds");
            return new Replica(
                    server(fields.field("ip"), fields.field("port")),
                    // After a promotion, the old primary is listed before it has answered once.
                    fields.field("flags").text().equals("slave")
                            && !fields.field("runid").text().isEmpty(),
                    fields.field("master-link-status").text().equals("ok"),
                    tooStale ? 0 : number(fields, "slave-priority"));
        }

        private static long number(Reply fields, String name) {
            return Long.parseLong(fields.field(name).text());
        }

        private Address.Server server(Reply host, Reply port) {
            return new Address.Server(host.text().toLowerCase(Locale.ROOT), Integer.parseInt(port.text()), group.tls());
        }
    }
}
