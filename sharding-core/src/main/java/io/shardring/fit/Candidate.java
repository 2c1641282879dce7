package io.shardring.fit;

import io.shardring.placement.Layout;
import io.shardring.placement.Scheme;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import java.util.List;
import java.util.Optional;

/**
 * A layout that might have written the keys.
 *
 * @param nodes for each seat, the index of the sample's node that takes it
 * @param freedom the logarithm of how many layouts it was picked from by looking at the keys; 0 if it was not
 * @param note what the user must check before relying on it, or empty
 */
record Candidate(Scheme scheme, List<Seat> seats, List<Integer> nodes, double freedom, String note) {
    Candidate(Scheme scheme, List<Seat> seats, List<Integer> nodes) {
        this(scheme, seats, nodes, 0, "");
    }

    /** Nothing if no settings could describe it. */
    Optional<Layout> layout() {
        try {
            return seats.stream().map(Seat::name).distinct().count() < seats.size()
                    ? Optional.empty()
                    : Optional.of(new Seating(scheme, seats).after(null));
        } catch (InvalidSettingsException e) {
            return Optional.empty();
        }
    }
}
