package io.shardring.fit;

import io.shardring.placement.Layout;
import io.shardring.placement.Placement;
import io.shardring.placement.Scheme;
import io.shardring.settings.Address;
import io.shardring.settings.Seat;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A layout that explains where the keys are, better than luck could.
 *
 * @param addresses by the layout's names
 * @param share the part of the sampled keys that it would find
 * @param note what the user must check before relying on it, or empty
 */
public record Fit(Layout layout, Map<String, Address> addresses, double share, String note) {
    private static final int MAX_FITS = 5;

    /** A layout that finds this much less than the best one is only a near miss of it. */
    private static final double MAX_GAP = 0.1;

    /**
     * The known layouts that find more of the sample than the current one, the best first. It can take seconds, so it
     * is not for the event loop.
     */
    public static List<Fit> find(Sample sample, Layout current) {
        if (sample.keys().isEmpty()) {
            return List.of();
        }
        if (sample.holders().size() == 1) {
            return alone(sample);
        }
        double toBeat = share(sample, current);
        List<Trial> trials = Stream.concat(known(sample, current.scheme()), inferred(sample))
                .filter(trial -> trial.isConvincing() && trial.share() > toBeat)
                .sorted(Comparator.comparingDouble(Trial::share)
                        .reversed()
                        .thenComparing(Trial::isContradicted)
                        .thenComparing(trial -> !trial.isFixed()))
                .toList();
        Set<List<Object>> outcomes = new HashSet<>();
        return trials.stream()
                .filter(trial -> trial.share() >= trials.get(0).share() - MAX_GAP && outcomes.add(trial.outcome()))
                .limit(MAX_FITS)
                .map(Trial::fit)
                .toList();
    }

    private static double share(Sample sample, Layout layout) {
        Placement placement = layout.placement();
        List<String> names = layout.names();
        return sample.keys().stream()
                        .filter(found -> placement.refusal(found.key()) == null
                                && names.get(placement.owner(found.key()))
                                        .equals(sample.nodes().get(found.node()).name()))
                        .count()
                / (double) sample.keys().size();
    }

    /** Several placements happen to send all keys to one node, but that is not how they got there. */
    private static List<Fit> alone(Sample sample) {
        Seat seat = Seat.of(sample.nodes().get(sample.holders().get(0)).name());
        Candidate single = new Candidate(
                Scheme.ring(Scheme.DEFAULT_VIRTUAL_NODES),
                List.of(seat),
                sample.holders(),
                0,
                "It has only the one node that holds keys.");
        return Trial.of(sample, single).stream().map(Trial::fit).toList();
    }

    private static Stream<Trial> known(Sample sample, Scheme configured) {
        Set<List<Object>> tried = new HashSet<>();
        return new Candidates(sample, configured)
                .all()
                .filter(candidate -> tried.add(List.of(candidate.layout(), candidate.nodes())))
                .flatMap(candidate -> Trial.of(sample, candidate).stream())
                .flatMap(trial -> Stream.concat(
                        Stream.of(trial), trial.reordered().flatMap(other -> Trial.of(sample, other)).stream()));
    }

    private static Stream<Trial> inferred(Sample sample) {
        return sample.inferences().stream()
                .flatMap(inference -> inference.infer(sample.keys()).stream())
                .flatMap(candidate -> Trial.of(sample, candidate).stream());
    }
}
