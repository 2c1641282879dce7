package io.shardring.spring.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.spring.importer.BadInputException;
import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.springframework.boot.logging.LoggingSystem;

/** Runs {@code import}, {@code compare} or {@code verify}, from the class path of any application with the starter. */
public final class CommandLine {
    private static final List<String> HELP_OPTIONS = List.of("--help", "-h");
    private static final String HELP = """
            Commands:
              import   Prints the settings for a fleet that twemproxy, Codis or Redis Cluster shards.
              compare  Shows each placement's balance, and how many keys a change of nodes moves.
              verify   Scans the nodes for keys that are not where the settings would look.

            COMMAND --help describes one. In place of a file, - reads standard input.
            Exit codes: 0 done, 1 misplaced keys, 2 bad input, 3 an incomplete scan.
            """;
    private static final Map<String, Command> COMMANDS = Map.of(
            "import", new Command(ImportCommand.HELP, ImportCommand::run),
            "compare", new Command(CompareCommand.HELP, CompareCommand::run),
            "verify", new Command(VerifyCommand.HELP, VerifyCommand::run));

    private record Command(String help, BiFunction<Arguments, Terminal, Exit> action) {}

    private CommandLine() {}

    /** Whether the first argument is a command, or asks for help. An application's own main can then call this one. */
    public static boolean handles(String[] args) {
        return args.length > 0 && (COMMANDS.containsKey(lower(args[0])) || asksForHelp(args[0]));
    }

    /** Runs the command, and ends the process with its exit code. */
    public static void main(String[] args) {
        // This silences the log, which would otherwise write Netty's debug lines among the results.
        LoggingSystem.get(CommandLine.class.getClassLoader()).beforeInitialize();
        // YAML is read as UTF-8, whatever the locale.
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        System.exit(run(List.of(args), new Terminal(System.in, out, System.err)).code);
    }

    static Exit run(List<String> args, Terminal terminal) {
        if (!args.isEmpty() && asksForHelp(args.get(0))) {
            Command topic = args.size() > 1 ? COMMANDS.get(lower(args.get(1))) : null;
            terminal.out().print(topic == null ? HELP : topic.help);
            return Exit.OK;
        }
        Command command = args.isEmpty() ? null : COMMANDS.get(lower(args.get(0)));
        if (command == null) {
            terminal.err().print(HELP);
            return Exit.BAD_INPUT;
        }
        if (args.stream().anyMatch(HELP_OPTIONS::contains)) {
            terminal.out().print(command.help);
            return Exit.OK;
        }
        try {
            return command.action.apply(new Arguments(args.subList(1, args.size())), terminal);
        } catch (BadInputException | InvalidPathException e) {
            terminal.err().println("Error: " + e.getMessage());
            return Exit.BAD_INPUT;
        }
    }

    private static boolean asksForHelp(String word) {
        return HELP_OPTIONS.contains(word) || lower(word).equals("help");
    }

    static String lower(String word) {
        return word.toLowerCase(Locale.ROOT);
    }
}
