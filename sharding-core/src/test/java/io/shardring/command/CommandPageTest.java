package io.shardring.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CommandPageTest {
    private static final Path PAGE = Path.of("../docs/commands.md");
    private static final String REGENERATE = "mvn -q -pl sharding-core -Dtest=CommandPageTest -Dregenerate test";
    private static final String MARKER = "<!-- Generated from the command table, down to the end of the page. -->\n";

    @Test
    void theManualListsTheCommandsAsTheTableRoutesThem() throws IOException {
        String prose = Files.readString(PAGE).replace("\r\n", "\n").split(MARKER, 2)[0];
        String current = prose
                + MARKER
                + table(
                        "Kind",
                        row -> row.kind() != Kind.REFUSED,
                        Comparator.comparing(CommandSpec::kind),
                        CommandPageTest::kind)
                + table(
                        "Refused because",
                        row -> row.kind() == Kind.REFUSED,
                        Comparator.comparing(CommandSpec::note),
                        CommandSpec::note);
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(PAGE, current);
        }

        assertThat(Files.readString(PAGE))
                .as("docs/commands.md is stale. Run: " + REGENERATE)
                .isEqualToNormalizingNewlines(current);
    }

    private static String kind(CommandSpec row) {
        String name = row.kind().name();
        return name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static String table(
            String title,
            Predicate<CommandSpec> wanted,
            Comparator<CommandSpec> order,
            Function<CommandSpec, String> group) {
        return CommandTable.rows().stream()
                .filter(wanted)
                .sorted(order)
                .collect(Collectors.groupingBy(
                        group,
                        LinkedHashMap::new,
                        Collectors.mapping(row -> "`" + row.name() + "`", Collectors.joining(", "))))
                .entrySet()
                .stream()
                .map(line -> "| " + line.getKey() + " | " + line.getValue() + " |\n")
                .collect(Collectors.joining("", "\n| " + title + " | Commands |\n|---|---|\n", ""));
    }
}
