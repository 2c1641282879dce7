package io.shardring.spring.cli;

import io.shardring.spring.importer.BadInputException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.SimpleCommandLinePropertySource;

/** What follows a command's name. Every option has a value, as {@code --name=value} or {@code --name value}. */
final class Arguments extends SimpleCommandLinePropertySource {

    Arguments(List<String> words) {
        super(joined(words));
    }

    /** Spring knows only the first form. */
    private static String[] joined(List<String> words) {
        List<String> joined = new ArrayList<>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (word.matches("--[^=]+")) {
                String value = rest.hasNext() ? rest.next() : "--";
                if (value.startsWith("--")) {
                    throw new BadInputException(printable(word) + " needs a value. See --help.");
                }
                joined.add(word + "=" + value);
            } else if (word.matches("(?s)(-[^-]|--=).*")) {
                throw new BadInputException("An option is two dashes and a name. See --help.");
            } else {
                joined.add(word);
            }
        }
        return joined.toArray(String[]::new);
    }

    List<String> words() {
        return getNonOptionArgs();
    }

    @Nullable
    String option(String name) {
        List<String> values = getOptionValues(name);
        if (values != null && values.size() > 1) {
            throw new BadInputException("--" + name + " is given more than once.");
        }
        return getProperty(name);
    }

    void allowOnly(Predicate<String> known) {
        for (String name : getPropertyNames()) {
            if (!known.test(name)) {
                throw new BadInputException("This command has no option --" + printable(name) + ". See --help.");
            }
        }
    }

    /** A missing or mistyped = can have made a password or a URL part of an option's name. */
    private static String printable(String name) {
        return name.replaceFirst("(?is)(?<=password).+|[^\\w.\\[\\]-].*", "...");
    }
}
