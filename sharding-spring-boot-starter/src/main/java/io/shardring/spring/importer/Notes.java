package io.shardring.spring.importer;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Collects what an import tells the user. */
final class Notes {
    private final List<String> notes = new ArrayList<>();

    Notes add(String note) {
        notes.add(note);
        return this;
    }

    /** One note that lists the subjects in place of its {@code %s}, or none if there are none. */
    Notes about(Collection<String> subjects, String note) {
        return subjects.isEmpty() ? this : add(note.formatted(String.join(", ", subjects)));
    }

    Notes replicas(Collection<String> addresses) {
        return about(
                addresses, "Replicas do not carry over: %s. For failover and reads, make each node a Sentinel group.");
    }

    List<String> list() {
        return List.copyOf(notes);
    }
}
