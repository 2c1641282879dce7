package io.shardring.spring.cli;

import static io.shardring.spring.cli.TextTable.count;
import static io.shardring.spring.cli.TextTable.percent;

import io.shardring.placement.KeyHash;
import io.shardring.placement.Layout;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.placement.Spans;
import io.shardring.resp.Bytes;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.Seat;
import io.shardring.settings.Seating;
import java.io.PrintStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tries every placement on one change of nodes and one stream of keys, and explains the result. */
final class Comparison {
    private static final List<Integer> VIRTUAL_NODES = List.of(1, 10, 100);
    private static final int FIRST_EXAMPLE = 5000;
    private static final int EXAMPLES = 6;

    private final Fleet from;
    private final Fleet to;
    private final Spans.@Nullable Span ids;
    private final List<Row> placements = new ArrayList<>();
    private final List<Row> rings = new ArrayList<>();
    private final List<Trial> trials = new ArrayList<>();
    private long keys;

    /** A placement with its trial, or with the reason why it has none. */
    private record Row(String title, @Nullable Trial trial, String excuse) {}

    /** The {@code ids} are those which the placement {@code range} cuts into equal parts. */
    Comparison(Fleet from, Fleet to, Spans.@Nullable Span ids) {
        this.from = from;
        this.to = to;
        this.ids = ids;
        for (PlacementType type :
                List.of(PlacementType.RING, PlacementType.MODULO, PlacementType.RANGE, PlacementType.SLOTS)) {
            for (KeyHash hash : type.hashes()) {
                placements.add(row(
                        type.text() + ", " + hash.text(),
                        PlacementSettings.of(type.text()).withHash(hash.text()),
                        true));
            }
        }
        for (String variant : PlacementType.TWEMPROXY.variants()) {
            placements.add(row(
                    "twemproxy, " + variant, PlacementSettings.of("twemproxy").withDistribution(variant), true));
        }
        placements.add(row("jedis, named shards", PlacementSettings.of("jedis"), true));
        placements.add(row("jedis, unnamed shards", PlacementSettings.of("jedis"), false));
        for (int points : VIRTUAL_NODES) {
            rings.add(row(count(points), PlacementSettings.DEFAULTS.withVirtualNodes(points), true));
        }
        Row ring = placements.get(0);
        rings.add(new Row(count(Scheme.DEFAULT_VIRTUAL_NODES) + " (default)", ring.trial, ring.excuse));
    }

    private Row row(String title, PlacementSettings placement, boolean named) {
        Scheme scheme = placement.check(null, List.of());
        boolean range = scheme.type() == PlacementType.RANGE;
        if ((range || scheme.type() == PlacementType.MODULO) && (from.isWeighted() || to.isWeighted())) {
            return new Row(title, null, "has no weights");
        } else if (range && (ids == null || ids.last() - ids.first() < Math.max(from.size(), to.size()) - 1)) {
            return new Row(title, null, "needs --ids, with at least one id for each node");
        }
        try {
            Layout before = seating(scheme, from, named).after(null);
            Trial trial = new Trial(before, seating(scheme, to, named).after(before));
            trials.add(trial);
            return new Row(title, trial, "");
        } catch (InvalidSettingsException e) {
            return new Row(title, null, e.problem());
        }
    }

    private Seating seating(Scheme scheme, Fleet fleet, boolean named) {
        List<String> names = fleet.names();
        List<Seat> seats = new ArrayList<>();
        for (String name : names) {
            String range =
                    scheme.type() == PlacementType.RANGE && ids != null ? part(ids, seats.size(), names.size()) : null;
            seats.add(new Seat(name, fleet.weight(name), named ? null : name, null, range, null));
        }
        return new Seating(scheme, seats);
    }

    private static String part(Spans.Span ids, int index, int parts) {
        return cut(ids, index, parts) + "-" + cut(ids, index + 1, parts).subtract(BigInteger.ONE);
    }

    private static BigInteger cut(Spans.Span ids, int index, int parts) {
        return BigInteger.valueOf(ids.last() - ids.first())
                .add(BigInteger.ONE)
                .multiply(BigInteger.valueOf(index))
                .divide(BigInteger.valueOf(parts))
                .add(BigInteger.valueOf(ids.first()));
    }

    void add(Bytes key) {
        keys++;
        for (Trial trial : trials) {
            trial.add(key);
        }
    }

    long keys() {
        return keys;
    }

    void print(PrintStream out, String origin) {
        out.println(
                "From " + from.size() + " to " + to.size() + " nodes, with " + count(keys) + " keys " + origin + ".");
        out.println(
                "An even spread before and after needs " + percent(from.leastMovedBy(to)) + " of the keys to move.");
        out.println();
        table("Placement", placements).print(out);
        out.print("""

                Skew is the fullest node's keys over its fair share, so 1.00 is even. A move is needless
                if it is between two nodes that stay as they are.

                """);
        explainModulo(out);
        out.print("""

                The ring gives each node points on a circle, and a key to the next point after its hash.
                A point depends only on its node's name, so a new node takes just the arcs before its own
                points, and a removed node gives up just its own: for one of N equal nodes, about 1 key in N.

                Virtual nodes are those points. With few, a node's share is the luck of a few arcs.
                With many, long and short arcs average out:

                """);
        table("Virtual nodes", rings).print(out);
    }

    private TextTable table(String heading, List<Row> rows) {
        TextTable table = new TextTable(heading, "Skew before", "Skew after", "Moved", "Needlessly");
        for (Row row : rows) {
            Trial trial = row.trial;
            if (trial == null) {
                table.row(row.title, row.excuse);
            } else if (trial.refused() > 0) {
                table.row(row.title, "has no node for " + count(trial.refused()) + " of the keys");
            } else {
                table.row(
                        row.title,
                        String.format(Locale.ROOT, "%.2f", trial.skewBefore()),
                        String.format(Locale.ROOT, "%.2f", trial.skewAfter()),
                        percent(trial.moved()),
                        percent(trial.movedNeedlessly()));
            }
        }
        return table;
    }

    private void explainModulo(PrintStream out) {
        List<String> before = from.names();
        List<String> after = to.names();
        int n = before.size();
        int m = after.size();
        int period = n * m / BigInteger.valueOf(n).gcd(BigInteger.valueOf(m)).intValue();
        long staying = IntStream.range(0, period)
                .filter(hash -> before.get(hash % n).equals(after.get(hash % m)))
                .count();
        out.println("Modulo picks a node by the remainder of the key's hash. A key stays only if hash % " + n + " and");
        out.println("hash % " + m + " pick the same node, which " + count(staying) + " of every " + count(period)
                + " hashes do. So " + percent(1 - staying / (double) period) + " move:");
        out.println();
        TextTable table = new TextTable("Hash", "% " + n, "Node before", "% " + m, "Node after", "");
        for (int hash = FIRST_EXAMPLE; hash < FIRST_EXAMPLE + EXAMPLES; hash++) {
            String source = before.get(hash % n);
            String destination = after.get(hash % m);
            table.row(
                    Integer.toString(hash),
                    Integer.toString(hash % n),
                    source,
                    Integer.toString(hash % m),
                    destination,
                    source.equals(destination) ? "stays" : "moves");
        }
        table.print(out);
    }
}
