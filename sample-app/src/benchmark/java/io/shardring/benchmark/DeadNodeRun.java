package io.shardring.benchmark;

import io.shardring.benchmark.PacedCallers.Times;
import io.shardring.sample.local.LocalServer;
import io.shardring.sample.local.LocalServers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** Compares a whole ring with one whose third node is dead. They take turns, so that drift affects both alike. */
final class DeadNodeRun {
    private static final int RATE = 6_000;
    private static final int TURNS = 10;

    /** More calls than the schedule's, so that their code is compiled sooner. */
    private static final int WARMUP_RATE = 3 * RATE;

    private DeadNodeRun() {}

    /** Returns the report. */
    static String measure(LocalServers servers, Duration warmup, Duration turn) {
        List<LocalServer> doomed =
                Topologies.NODES.stream().map(name -> servers.startRedis(name)).toList();
        try (TemplateStore wholeRing = SpringClients.starter(new Topologies(servers).plainNodes());
                TemplateStore brokenRing = SpringClients.starter(
                        doomed.stream().map(LocalServer::address).toList())) {
            PacedCallers whole = new PacedCallers(wholeRing);
            PacedCallers broken = new PacedCallers(brokenRing);
            Outage.KILLED.strike(doomed.get(2));
            broken.expectThirdDead();
            for (int rate : List.of(WARMUP_RATE, RATE)) {
                whole.run(rate, warmup, new Times());
                broken.run(rate, warmup, new Times());
            }
            Times normal = new Times();
            Times dead = new Times();
            for (int i = 0; i < TURNS; i++) {
                whole.run(RATE, turn, normal);
                broken.run(RATE, turn, dead);
            }
            return String.format(Locale.ROOT, """
                    One of three nodes dead, at %,d calls a second; %d turns of %s s each. Times in milliseconds:

                    | Calls | All up | Third dead | Ratio |
                    |---|--:|--:|--:|
                    """, RATE, TURNS, turn.toMillis() / 1e3) + rows(normal, dead);
        }
    }

    private static String rows(Times normal, Times dead) {
        return row("To the two others, median", normal.others(), dead.others(), 50)
                + row("To the two others, p99", normal.others(), dead.others(), 99)
                + row("To the two others, p99 since due", normal.othersSinceDue(), dead.othersSinceDue(), 99)
                + row("To the third, median", normal.third(), dead.third(), 50)
                + row("To the third, p99", normal.third(), dead.third(), 99);
    }

    private static String row(String title, Histogram normal, Histogram dead, int percentile) {
        double before = normal.getValueAtPercentile(percentile) / 1e6;
        double after = dead.getValueAtPercentile(percentile) / 1e6;
        return String.format(Locale.ROOT, "| %s | %.3f | %.3f | %.2f |\n", title, before, after, after / before);
    }
}
