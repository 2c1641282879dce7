package io.shardring.fit;

import static java.util.Objects.requireNonNull;

import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.placement.PlacementType;
import io.shardring.resp.Bytes;
import io.shardring.settings.Address;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** One candidate, tried on the sample. */
final class Trial {
    private static final int NOWHERE = -1;

    /** So many keys are enough to see that a candidate is hopeless, as most are. */
    private static final int GLANCE = 400;

    private final Sample sample;
    private final List<Sample.Found> keys;
    private final Candidate candidate;
    private final Layout layout;
    private final Evidence overall = new Evidence();
    private final boolean convincing;
    private final boolean contradicted;

    /** For each sampled key, the node that the candidate would ask. */
    private final int[] answers;

    private Trial(Sample sample, List<Sample.Found> keys, Candidate candidate, Layout layout, Placement placement) {
        this.keys = keys;
        this.sample = sample;
        this.candidate = candidate;
        this.layout = layout;
        Map<String, Integer> byName = new HashMap<>();
        IntStream.range(0, candidate.seats().size())
                .forEach(i -> byName.put(
                        candidate.seats().get(i).name(), candidate.nodes().get(i)));
        int[] nodes = layout.names().stream()
                .mapToInt(name -> requireNonNull(byName.get(name)))
                .toArray();
        answers = new int[keys.size()];
        for (int i = 0; i < answers.length; i++) {
            Sample.Found found = keys.get(i);
            answers[i] = placement.refusal(found.key()) == null ? nodes[placement.owner(found.key())] : NOWHERE;
            overall.add(answers[i], found.node());
        }
        convincing = overall.isSkilled() && byTag(placement).isConvincing(candidate.freedom());
        contradicted = convincing
                && sample.slots(layout.scheme())
                        .filter(slots -> !slots.agreesWith(placement, nodes))
                        .isPresent();
    }

    /** Nothing if the candidate is impossible or hopeless. */
    static Optional<Trial> of(Sample sample, Candidate candidate) {
        return candidate.layout().flatMap(layout -> {
            Placement placement = layout.placement();
            List<Sample.Found> keys = sample.keys();
            if (keys.size() > GLANCE && candidate.note().isEmpty()) {
                List<Sample.Found> some = IntStream.range(0, GLANCE)
                        .mapToObj(i -> keys.get(i * keys.size() / GLANCE))
                        .toList();
                Trial glance = new Trial(sample, some, candidate, layout, placement);
                if (!glance.overall.isSkilled() && glance.reordered().isEmpty()) {
                    return Optional.empty();
                }
            }
            return Optional.of(new Trial(sample, keys, candidate, layout, placement));
        });
    }

    /** Keys with one tag are right or wrong together, so they are one piece of evidence. */
    private Evidence byTag(Placement placement) {
        Evidence evidence = new Evidence();
        Set<Bytes> tags = new HashSet<>();
        for (int i = 0; i < answers.length; i++) {
            Sample.Found found = keys.get(i);
            if (tags.add(placement.tag(found.key()))) {
                evidence.add(answers[i], found.node());
            }
        }
        return evidence;
    }

    boolean isConvincing() {
        return convincing;
    }

    double share() {
        return overall.share();
    }

    /** Whether keys speak against its slots, in the sample or not. */
    boolean isContradicted() {
        return contradicted;
    }

    /** Whether it owes nothing to a look at the keys. */
    boolean isFixed() {
        return candidate.freedom() == 0 && candidate.note().isEmpty();
    }

    /** Equal for two trials of one type that the sample cannot tell apart. */
    List<Object> outcome() {
        return List.of(layout.scheme().type(), layout.scheme().hash(), Arrays.hashCode(answers));
    }

    Fit fit() {
        Map<String, Address> addresses = new HashMap<>();
        IntStream.range(0, candidate.seats().size())
                .forEach(i -> addresses.put(
                        candidate.seats().get(i).name(),
                        sample.nodes().get(candidate.nodes().get(i)).address()));
        String doubt = sample.slots(layout.scheme()).map(SlotInference::doubt).orElse("");
        return new Fit(layout, addresses, share(), (candidate.note() + " " + doubt).strip());
    }

    /**
     * The candidate with each seat given to the node that holds most of that seat's keys, if that is another order. This
     * finds a shuffled list of any length in one step.
     */
    Optional<Candidate> reordered() {
        int count = sample.nodes().size();
        Map<Integer, Integer> pairs = new HashMap<>();
        for (int i = 0; i < answers.length; i++) {
            if (answers[i] != NOWHERE) {
                pairs.merge(answers[i] * count + keys.get(i).node(), 1, Integer::sum);
            }
        }
        Map<Integer, Integer> takers = new HashMap<>();
        Set<Integer> free = new HashSet<>(candidate.nodes());
        int hits = 0;
        for (Map.Entry<Integer, Integer> pair : pairs.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .toList()) {
            if (!takers.containsKey(pair.getKey() / count) && free.remove(pair.getKey() % count)) {
                takers.put(pair.getKey() / count, pair.getKey() % count);
                hits += pair.getValue();
            }
        }
        if (hits <= Math.max(share(), 0.6) * answers.length + 0.5) {
            return Optional.empty();
        }
        List<Integer> left = new ArrayList<>(free);
        return Optional.of(reseated(candidate.nodes().stream()
                .map(node -> takers.computeIfAbsent(node, ignored -> left.remove(0)))
                .toList()));
    }

    private Candidate reseated(List<Integer> nodes) {
        PlacementType type = layout.scheme().type();
        List<Seat> seats = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            Seat seat = candidate.seats().get(i);
            // A ring hashes the name itself, so there the name goes with the seat.
            seats.add(new Seat(
                    type == PlacementType.RING
                            ? seat.name()
                            : sample.nodes().get(nodes.get(i)).name(),
                    seat.weight(),
                    null,
                    type.isLabelled() ? Seating.label(layout.scheme(), seat, i) : null,
                    null,
                    type == PlacementType.SLOTS
                            ? layout.member(seat.name()).orElseThrow().spans().toString()
                            : null));
        }
        return new Candidate(
                layout.scheme(),
                seats,
                nodes,
                Evidence.orders(nodes.size()),
                "The servers are in another order than in the settings.");
    }
}
