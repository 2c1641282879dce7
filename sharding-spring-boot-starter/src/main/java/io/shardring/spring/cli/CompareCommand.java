package io.shardring.spring.cli;

import static java.util.Objects.requireNonNullElse;

import io.shardring.placement.Spans;
import io.shardring.resp.Bytes;
import io.shardring.spring.importer.BadInputException;
import io.shardring.spring.importer.Input;
import io.shardring.spring.importer.RedisCliText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a change of nodes and some keys, and prints their {@link Comparison}. */
final class CompareCommand {
    static final String HELP = """
            compare [--nodes NODES] [--to NODES] [--keys FILE] [--ids FIRST-LAST]

            Prints each placement's skew, and the share of keys that a change of nodes would move.
            It needs no server.

              --nodes  Today's nodes: a count, or names such as a,b,c=2, where 2 is a weight. Default 3.
              --to     The nodes after the change: a list, a count, or a step such as -1. Default +1.
              --keys   One key on each line, as redis-cli --scan prints them; - reads standard input.
                       Default: user:1, user:2 and so on.
              --ids    The ids that the placement range cuts into equal parts. Needed with --keys.
            """;

    private static final int KEYS_PER_NODE = 10_000;
    private static final int MIN_KEYS = 100_000;
    private static final int MAX_KEYS = 1_000_000;
    private static final int KEYS_PER_REPORT = 1_000_000;

    private CompareCommand() {}

    static Exit run(Arguments arguments, Terminal terminal) {
        arguments.allowOnly(List.of("nodes", "to", "keys", "ids")::contains);
        if (!arguments.words().isEmpty()) {
            throw new BadInputException("compare takes only options, as in --nodes a,b --to a,b,c. See --help.");
        }
        Fleet from = Fleet.EMPTY.changedTo("--nodes", requireNonNullElse(arguments.option("nodes"), "3"));
        Fleet to = from.changedTo("--to", requireNonNullElse(arguments.option("to"), "+1"));
        Spans.Span ids = ids(arguments.option("ids"));
        String file = arguments.option("keys");
        if (file == null) {
            int count = Math.min(MAX_KEYS, Math.max(MIN_KEYS, KEYS_PER_NODE * Math.max(from.size(), to.size())));
            Comparison comparison = new Comparison(from, to, requireNonNullElse(ids, new Spans.Span(1, count)));
            for (int id = 1; id <= count; id++) {
                comparison.add(Bytes.of("user:" + id));
            }
            comparison.print(terminal.out(), "named user:1, user:2 and so on");
        } else {
            Input input = terminal.input(file);
            Comparison comparison = new Comparison(from, to, ids);
            feed(input, comparison, terminal);
            comparison.print(terminal.out(), "from " + input.name());
        }
        return Exit.OK;
    }

    private static void feed(Input input, Comparison comparison, Terminal terminal) {
        input.forEachLine(line -> {
            comparison.add(Bytes.of(RedisCliText.unquoted(line)));
            if (comparison.keys() % KEYS_PER_REPORT == 0) {
                terminal.err().println("Read " + TextTable.count(comparison.keys()) + " keys.");
            }
        });
        if (comparison.keys() == 0) {
            throw input.refusal("It has no keys. Write one on each line.");
        }
    }

    private static Spans.@Nullable Span ids(@Nullable String text) {
        if (text == null) {
            return null;
        }
        BadInputException unreadable = new BadInputException("--ids: Write the first and the last id, as in 1-250000.");
        List<Spans.Span> spans;
        try {
            spans = Spans.parse(text).list();
        } catch (IllegalArgumentException e) {
            throw unreadable;
        }
        if (spans.size() != 1) {
            throw unreadable;
        }
        return spans.get(0);
    }
}
