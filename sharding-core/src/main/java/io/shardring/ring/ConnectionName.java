package io.shardring.ring;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of a connection that carries data commands. It tells the other instances, through {@code CLIENT LIST}, that
 * no command routed under an earlier epoch can still come on it.
 *
 * @param revision the one in the instance's settings, which shows how far a rollout is
 * @param state empty, or why a move must not go on
 */
public record ConnectionName(int database, long epoch, int revision, String instance, String state) {
    /** The instance cannot reach a new node. */
    static final String NOT_READY = "notready";

    /** The instance runs with {@code cross-tag: warn}. */
    public static final String WARN = "warn";

    /** Starts the names of the starter's other connections, which the fence leaves alone. */
    public static final String AUXILIARY = "ringaux:";

    private static final Pattern FORM = Pattern.compile("ring:(\\d{1,9}):(\\d{1,18}):(\\d{1,10}):(\\w+)-?(\\w*)(:.*)?");

    static Optional<ConnectionName> parse(String text) {
        return Optional.of(FORM.matcher(text))
                .filter(Matcher::matches)
                .map(name -> new ConnectionName(
                        Integer.parseInt(name.group(1)),
                        Long.parseLong(name.group(2)),
                        (int) Long.parseLong(name.group(3)),
                        name.group(4),
                        name.group(5)));
    }

    static @Nullable String clientName(String text) {
        Matcher name = FORM.matcher(text);
        return name.matches() && name.group(6) != null ? name.group(6).substring(1) : null;
    }

    String text() {
        return "ring:" + database + ":" + epoch + ":" + revision + ":" + instance
                + (state.isEmpty() ? "" : "-" + state);
    }
}
