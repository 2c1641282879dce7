package io.shardring.reshard;

import java.util.ArrayList;
import java.util.List;

/** Collects what preflight notices. */
final class Findings {
    /** The cure for a missing permission. */
    static final String GRANTS =
            "Moving keys needs a user with +eval +dump +restore +scan +info and write access. If the"
                    + " application's user must not have them, stop every instance, and reshard offline from one that runs as such a user.";

    private final List<ReshardPlan.Finding> all = new ArrayList<>();

    void warn(String message) {
        all.add(new ReshardPlan.Finding(ReshardPlan.Severity.WARNING, message));
    }

    void forceable(String message) {
        all.add(new ReshardPlan.Finding(ReshardPlan.Severity.FORCEABLE, message));
    }

    void block(String message) {
        all.add(new ReshardPlan.Finding(ReshardPlan.Severity.BLOCKER, message));
    }

    List<ReshardPlan.Finding> all() {
        return all.stream().distinct().toList();
    }

    /** The messages of the findings that stop the reshard. */
    static List<String> obstacles(List<ReshardPlan.Finding> findings, boolean force) {
        return findings.stream()
                .filter(finding -> finding.severity() == ReshardPlan.Severity.BLOCKER
                        || (finding.severity() == ReshardPlan.Severity.FORCEABLE && !force))
                .map(ReshardPlan.Finding::message)
                .toList();
    }
}
