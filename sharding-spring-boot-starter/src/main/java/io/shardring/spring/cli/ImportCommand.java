package io.shardring.spring.cli;

import io.shardring.spring.importer.BadInputException;
import io.shardring.spring.importer.ClusterImporter;
import io.shardring.spring.importer.CodisImporter;
import io.shardring.spring.importer.Imported;
import io.shardring.spring.importer.Input;
import io.shardring.spring.importer.TwemproxyImporter;
import io.shardring.spring.importer.TwemproxyImporter.Use;
import java.util.List;

/** Prints the settings for another tool's fleet. */
final class ImportCommand {
    static final String HELP = """
            import twemproxy FILE [--pool NAME]   FILE is a nutcracker.yml.
            import codis FILE...                  The output of codis-admin's stats, or of its
                                                  --slots-status and --list-group.
            import cluster FILE                   The output of CLUSTER NODES, or a nodes.conf.

            Prints settings that find the fleet's keys where they are, as YAML. What does not carry
            over is named on standard error. A file may have up to 4 MB, and - reads standard input.
            """;

    private ImportCommand() {}

    static Exit run(Arguments arguments, Terminal terminal) {
        List<String> words = arguments.words();
        String tool = words.isEmpty() ? "" : CommandLine.lower(words.get(0));
        arguments.allowOnly(name -> name.equals("pool") && tool.equals("twemproxy"));
        List<Input> files =
                words.stream().skip(1).distinct().map(terminal::input).toList();
        Imported imported;
        if (tool.equals("twemproxy") && files.size() == 1) {
            imported = TwemproxyImporter.read(files.get(0), arguments.option("pool"), Use.APPLICATION)
                    .settings();
        } else if (tool.equals("codis") && !files.isEmpty()) {
            imported = CodisImporter.read(files);
        } else if (tool.equals("cluster") && files.size() == 1) {
            imported = ClusterImporter.read(files.get(0));
        } else {
            throw new BadInputException("Name a tool and its file.\n\n" + HELP.strip());
        }
        terminal.out().print(imported.yaml());
        imported.notes().forEach(note -> terminal.err().println("Note: " + note));
        return Exit.OK;
    }
}
