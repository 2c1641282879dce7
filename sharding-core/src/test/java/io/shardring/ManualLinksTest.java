package io.shardring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualLinksTest {
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)[^)]*\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> top = Files.list(Path.of(".."));
                Stream<Path> docs = Files.walk(Path.of("../docs"))) {
            return Stream.concat(top, docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void eachRelativeLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link : find(RELATIVE_LINK, page).toList()) {
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            if (!Files.exists(target)
                    || (parts.length == 2
                            && find(HEADING, target)
                                    .map(ManualLinksTest::anchor)
                                    .noneMatch(parts[1]::equals))) {
                broken.add(link);
            }
        }

        assertThat(broken).as("Broken links in %s", page).isEmpty();
    }

    private static Stream<String> find(Pattern pattern, Path page) throws IOException {
        String prose = CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
        return pattern.matcher(prose).results().map(match -> match.group(1));
    }

    /** As GitHub derives it. */
    private static String anchor(String heading) {
        return heading.strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("(?U)[^\\w -]", "")
                .replace(' ', '-');
    }
}
