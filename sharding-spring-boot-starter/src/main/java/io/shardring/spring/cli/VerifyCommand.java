package io.shardring.spring.cli;

import static io.shardring.spring.cli.TextTable.count;

import io.shardring.ring.Suggestion;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ShardringSettings;
import io.shardring.spring.importer.BadInputException;
import io.shardring.verify.Verification;
import io.shardring.verify.Verifier;
import java.io.PrintStream;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Scans the nodes of an application's settings, and prints the report. */
final class VerifyCommand {
    static final String HELP = """
            verify [FILE...] [--sharding.redis.NAME=VALUE...] [--spring.profiles.active=PROFILES]

            Scans every node, and reports the keys that are not where the layout would look. If there
            are some, it prints the known placements that fit them. It writes nothing to the nodes.

            FILE is an application's YAML or properties, and - reads YAML from standard input. With no
            file, it looks where Spring Boot does. Environment variables and --NAME=VALUE override it.

            Exit codes: 0 every key is in place, 1 some are not, 2 bad settings, 3 the scan is incomplete.
            """;

    private VerifyCommand() {}

    static Exit run(Arguments arguments, Terminal terminal) {
        // Other names than the starter's can fill placeholders, as in ${redis.host} or ${REDIS_PASSWORD}.
        arguments.allowOnly(name -> name.contains(".") || name.matches("[A-Z0-9_]+"));
        ShardringSettings settings = ApplicationSettings.load(arguments, terminal);
        terminal.err().println("Scanning database " + settings.database() + ".");
        Verification result;
        try {
            result = Verifier.run(settings, new Progress(terminal.err()));
        } catch (InvalidSettingsException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
        print(result, terminal.out());
        return switch (result.state()) {
            case OK -> Exit.OK;
            case MISPLACED -> Exit.MISPLACED_KEYS;
            case RUNNING, INCOMPLETE -> Exit.INCOMPLETE_SCAN;
        };
    }

    private static void print(Verification result, PrintStream out) {
        out.println("Placement: " + result.placement() + ", from the "
                + (result.recorded() ? "ring's record" : "settings"));
        out.println();
        TextTable table = new TextTable("Node", "Address", "Scanned", "Misplaced", "");
        for (Verification.NodeReport node : result.nodes()) {
            table.row(
                    node.name(),
                    node.address(),
                    count(node.scanned()),
                    count(node.misplaced()),
                    node.problem() == null ? "" : "incomplete");
        }
        table.print(out);
        for (Verification.NodeReport node : result.nodes()) {
            if (!node.examples().isEmpty()) {
                out.println();
                out.println("Misplaced on " + node.name() + ", for example:");
                node.examples().forEach(example -> out.println("  " + example));
            }
        }
        out.println();
        out.println(result.summary());
        for (Suggestion fit : result.fits()) {
            out.println();
            out.println("# " + fit.describe());
            out.print(fit.yaml());
        }
    }

    /** Prints the first report that has keys, and then one every two seconds. */
    private static final class Progress implements Consumer<Verification> {
        private final PrintStream err;
        private long due = System.nanoTime();

        Progress(PrintStream err) {
            this.err = err;
        }

        @Override
        public void accept(Verification sofar) {
            long now = System.nanoTime();
            if (sofar.scanned() > 0 && now - due >= 0) {
                due = now + TimeUnit.SECONDS.toNanos(2);
                err.println(sofar.summary());
            }
        }
    }
}
