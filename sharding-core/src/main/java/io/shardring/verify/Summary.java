package io.shardring.verify;

import io.shardring.ring.Phase;
import io.shardring.ring.Suggestion;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/**
 * Adds up the nodes' reports, and says what they mean.
 *
 * @param overtaken whether the layout changed during the scan
 */
record Summary(Subject subject, List<Verification.NodeReport> nodes, int database, boolean overtaken) {
    private static final int MAX_NAMED = 5;

    long scanned() {
        return sum(Verification.NodeReport::scanned);
    }

    long misplaced() {
        return sum(Verification.NodeReport::misplaced);
    }

    private long sum(ToLongFunction<Verification.NodeReport> count) {
        return nodes.stream().mapToLong(count).sum();
    }

    /** No one placement explains keys that are on their way between two. */
    boolean isSettled() {
        return !overtaken && subject.record().phase() == Phase.STABLE;
    }

    private boolean isRecorded() {
        return subject.record().epoch() > 0;
    }

    Verification running() {
        return with(
                Verification.State.RUNNING,
                String.format(
                        Locale.ROOT,
                        "Scanned %,d of about %,d keys; %,d are misplaced so far.",
                        scanned(),
                        sum(Verification.NodeReport::expected),
                        misplaced()),
                List.of());
    }

    Verification finished(List<Suggestion> fits) {
        List<String> sentences = new ArrayList<>(gaps());
        boolean complete = sentences.isEmpty();
        String layout = isRecorded() ? "the recorded layout" : "the layout in the settings";
        if (scanned() == 0) {
            sentences.add(
                    complete
                            ? "The nodes hold no keys in database " + database
                                    + ", so any layout passes. If you expected some, check the database and the addresses."
                            : "");
        } else if (misplaced() == 0) {
            sentences.add(String.format(
                    Locale.ROOT,
                    "All %,d keys%s are where %s looks.",
                    scanned(),
                    complete ? "" : " that were scanned",
                    layout));
        } else {
            sentences.add(String.format(
                    Locale.ROOT, "%,d of %,d keys are not where %s looks.", misplaced(), scanned(), layout));
            sentences.add(isSettled() ? advice(fits) : "");
        }
        Verification.State found = misplaced() == 0 ? Verification.State.OK : Verification.State.MISPLACED;
        return with(
                complete ? found : Verification.State.INCOMPLETE,
                String.join(" ", sentences).strip(),
                fits);
    }

    private List<String> gaps() {
        List<String> failed = nodes.stream()
                .filter(node -> node.problem() != null)
                .map(node -> "Node \"" + node.name() + "\" could not be scanned: " + node.problem() + ".")
                .toList();
        List<String> gaps = new ArrayList<>(failed.subList(0, Math.min(MAX_NAMED, failed.size())));
        if (failed.size() > MAX_NAMED) {
            gaps.add("Nor could " + (failed.size() - MAX_NAMED) + " more.");
        }
        if (overtaken) {
            gaps.add("The layout changed during the scan, so verify again.");
        }
        return gaps;
    }

    private String advice(List<Suggestion> fits) {
        if (fits.isEmpty() && sum(Verification.NodeReport::placeless) == misplaced()) {
            return "It has no node for any of those, so commands on them are refused. The examples say why.";
        } else if (fits.isEmpty()) {
            return "No known placement fits them better, or they are too few to tell. They may be left over, or another"
                    + " application's. If an old tool wrote them, check the nodes' names and weights against its settings.";
        }
        return fits.get(0).describe()
                + (isRecorded()
                        ? " To use it, stop every instance, make the nodes forget the recorded ring, and start with its settings."
                        : " Verify again with its settings, which checks every key, and then start with them.");
    }

    private Verification with(Verification.State state, String summary, List<Suggestion> fits) {
        return new Verification(
                state,
                summary,
                subject.record().to().scheme().toString(),
                isRecorded(),
                scanned(),
                sum(Verification.NodeReport::expected),
                misplaced(),
                nodes,
                fits);
    }
}
