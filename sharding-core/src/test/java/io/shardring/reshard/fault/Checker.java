package io.shardring.reshard.fault;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides whether one ideal Redis could have given a history, key by key.
 *
 * <p>It walks through time with every state that the key can be in. When a call returns, it lets open calls take effect
 * in every order until that one has. If no order gives the replies that were seen, the history is wrong.
 */
final class Checker {
    /** How far a server's idea of the time may be from the journal's. */
    static final long CLOCK_SLACK_MILLIS = 50;

    private static final int CALLS_SHOWN = 12;

    private final Set<Operation> open = new LinkedHashSet<>();
    private List<World> worlds = List.of(new World(new State(Entry.ABSENT, Entry.ABSENT, Set.of()), Set.of()));
    private boolean lagging;

    /**
     * @param copy what a replica has of the key, while a {@link Loss} can bring that back
     * @param early the ids of the answered calls that have taken effect and not yet returned
     */
    private record State(Entry entry, Entry copy, Set<Long> early) {}

    /** A state, and the ids of the calls of unknown outcome that were needed to reach it. */
    private record World(State state, Set<Long> spent) {
        boolean hasRun(Operation call) {
            return state.early.contains(call.id()) || spent.contains(call.id());
        }

        World holding(Entry entry, Entry copy) {
            return new World(new State(entry, copy, state.early), spent);
        }
    }

    /** In the order of events with one time. */
    private enum Kind {
        CALL,
        LAG,
        ROLLBACK,
        RETURN
    }

    /** Only the start and the return of a call have one. */
    private record Event(long time, Kind kind, Operation call) {}

    private Checker() {}

    /** A description of the first impossible reply of each key that has one. */
    static List<String> violations(Collection<Operation> history) {
        return violations(history, List.of());
    }

    /** The same, for replies that these losses do not explain either. They must follow one another. */
    static List<String> violations(Collection<Operation> history, List<Loss> losses) {
        return history.stream()
                .collect(Collectors.groupingBy(Operation::key, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(calls -> new Checker().check(calls, losses).stream())
                .toList();
    }

    private Optional<String> check(List<Operation> calls, List<Loss> losses) {
        for (Event event : events(calls, losses)) {
            switch (event.kind) {
                case CALL -> open.add(event.call);
                case LAG -> change(event, world -> world.holding(world.state.entry, world.state.entry));
                case ROLLBACK -> change(event, world -> world.holding(world.state.copy, Entry.ABSENT));
                case RETURN -> {
                    if (!explain(event.call)) {
                        return Optional.of(describe(event.call, calls));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static List<Event> events(List<Operation> calls, List<Loss> losses) {
        List<Event> events = new ArrayList<>();
        for (Operation call : calls) {
            if (call.isAnswered() || call.mayHaveWritten()) {
                events.add(new Event(call.start(), Kind.CALL, call));
            }
            if (call.isAnswered()) {
                events.add(new Event(call.end(), Kind.RETURN, call));
            }
        }
        String key = calls.get(0).key();
        for (Loss loss : losses) {
            if (loss.owned().test(key)) {
                events.add(new Event(loss.since(), Kind.LAG, null));
                events.add(new Event(loss.killed(), Kind.ROLLBACK, null));
            }
        }
        events.sort(Comparator.comparingLong(Event::time).thenComparing(Event::kind));
        return events;
    }

    /** Any of the open calls may have taken effect before the event. */
    private void change(Event event, UnaryOperator<World> effect) {
        worlds = explore(event.time, world -> false).map(effect).toList();
        lagging = event.kind == Kind.LAG;
    }

    private boolean explain(Operation returned) {
        List<World> explained = explore(returned.end(), world -> world.hasRun(returned))
                .filter(world -> world.hasRun(returned))
                .map(world -> {
                    Set<Long> early = new HashSet<>(world.state.early);
                    early.remove(returned.id());
                    return new World(new State(world.state.entry, world.state.copy, early), world.spent);
                })
                .toList();
        if (explained.isEmpty()) {
            return false;
        }
        worlds = explained;
        open.remove(returned);
        return true;
    }

    /** Every world that can be reached by now, without going on from one that is far enough. */
    private Stream<World> explore(long now, Predicate<World> isFarEnough) {
        Map<State, List<Set<Long>>> seen = new HashMap<>();
        Queue<World> unexplored = new ArrayDeque<>(worlds);
        List<World> reached = new ArrayList<>();
        while (!unexplored.isEmpty()) {
            World world = unexplored.remove();
            List<Set<Long>> rivals = seen.computeIfAbsent(world.state, ignored -> new ArrayList<>());
            // Whatever can follow here can also follow the same state with fewer unknown calls spent.
            if (rivals.stream().anyMatch(world.spent::containsAll)) {
                continue;
            }
            rivals.add(world.spent);
            reached.add(world);
            if (!isFarEnough.test(world)) {
                if (lagging) {
                    // Before a kill the replica can catch up.
                    unexplored.add(world.holding(world.state.entry, world.state.entry));
                }
                open.stream()
                        .filter(call -> isNext(world, call))
                        .flatMap(call -> run(world, call, now))
                        .forEach(unexplored::add);
            }
        }
        return reached.stream().sorted(Comparator.comparingInt(world -> world.spent.size()));
    }

    private static boolean mayHaveExpired(Entry entry, long now) {
        return entry.isExpiredAt(now / Clock.MILLISECOND + CLOCK_SLACK_MILLIS);
    }

    private boolean isNext(World world, Operation call) {
        return !world.hasRun(call)
                && open.stream()
                        .noneMatch(earlier -> earlier.pipeline() == call.pipeline()
                                && earlier.id() < call.id()
                                && earlier.isAnswered()
                                && !world.hasRun(earlier));
    }

    /** A key may be gone once its deadline has passed, and must be for a call that starts after it. */
    private static Stream<World> run(World world, Operation call, long now) {
        Entry entry = world.state.entry;
        Stream.Builder<Entry> found = Stream.builder();
        if (!entry.isExpiredAt(call.start() / Clock.MILLISECOND - CLOCK_SLACK_MILLIS)) {
            found.add(entry);
        }
        if (mayHaveExpired(entry, now)) {
            found.add(Entry.ABSENT);
        }
        return found.build()
                .filter(before ->
                        !call.isAnswered() || call.verb().reply(before).equals(call.outcome()))
                .map(before -> call.verb().effect(before, call.argument()))
                .map(after -> call.isAnswered()
                        ? new World(new State(after, world.state.copy, with(world.state.early, call)), world.spent)
                        : new World(new State(after, world.state.copy, world.state.early), with(world.spent, call)));
    }

    private static Set<Long> with(Set<Long> ids, Operation call) {
        Set<Long> more = new HashSet<>(ids);
        more.add(call.id());
        return more;
    }

    private String describe(Operation impossible, List<Operation> calls) {
        List<Operation> before = calls.stream()
                .filter(call -> call.start() <= impossible.end())
                .sorted(Comparator.comparingLong(Operation::start).thenComparingLong(Operation::id))
                .toList();
        return "No order of calls explains " + impossible + "\n  The key could hold "
                + worlds.stream().map(world -> world.state.entry).distinct().toList() + " after"
                + before.stream()
                        .skip(Math.max(0, before.size() - CALLS_SHOWN))
                        .map(call -> "\n  " + call)
                        .collect(Collectors.joining());
    }
}
