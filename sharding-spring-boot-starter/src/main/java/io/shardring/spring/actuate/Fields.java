package io.shardring.spring.actuate;

import io.shardring.settings.InvalidSettingsException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of one JSON object, or of a query. Numbers and flags may be given as text. Its errors never repeat
 * what was sent, which can hold a password.
 *
 * @param prefix what comes before a field's name in an error
 */
record Fields(String prefix, Map<?, ?> values) {

    /** Rejects a field that is not known, because a misspelt one would silently change what is asked for. */
    static Fields of(String path, @Nullable Object object, String... known) {
        if (!(object instanceof Map<?, ?> values) || !List.of(known).containsAll(values.keySet())) {
            throw new InvalidSettingsException(
                    path.isEmpty() ? "body" : path,
                    "It is not an object, or it has a field that does not exist.",
                    "These fields exist: " + String.join(", ", known) + ".");
        }
        return new Fields(path.isEmpty() ? "" : path + ".", values);
    }

    @Nullable
    String text(String name) {
        Object value = values.get(name);
        if (value != null && !(value instanceof String)) {
            throw unusable(name, "text, in quotes");
        }
        return (String) value;
    }

    @Nullable
    Integer number(String name) {
        Object value = values.get(name);
        if (value == null) {
            return null;
        }
        // Gson reads every number as a double.
        String digits = value.toString().strip().replaceFirst("\\.0$", "");
        if (!digits.matches("-?[0-9]{1,9}")) {
            throw unusable(name, "a whole number of at most 9 digits");
        }
        return Integer.valueOf(digits);
    }

    boolean flag(String name) {
        Object value = values.get(name);
        if (value != null && !value.toString().matches("(?i)true|false")) {
            throw unusable(name, "true or false");
        }
        return Boolean.parseBoolean(String.valueOf(value));
    }

    /** A list, or text with commas between the items. Empty if the field is absent. */
    List<?> list(String name) {
        Object value = values.get(name);
        if (value instanceof String text) {
            return List.of(text.split(","));
        }
        if (value != null && !(value instanceof List)) {
            throw unusable(name, "a list, or text with commas between the items");
        }
        return value == null ? List.of() : (List<?>) value;
    }

    List<String> texts(String name) {
        List<?> items = list(name);
        if (!items.stream().allMatch(String.class::isInstance)) {
            throw unusable(name, "text, in quotes, for each item");
        }
        return items.stream().map(String.class::cast).toList();
    }

    /** A range or slots: text, a number, or a list of those. */
    @Nullable
    String spans(String name) {
        Object value = values.get(name);
        return value instanceof List<?> items
                ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
                : Objects.toString(value, null);
    }

    /** Of two spellings of a field, the one that is used. */
    String either(String one, String other) {
        return values.containsKey(one) ? one : other;
    }

    private InvalidSettingsException unusable(String name, String expected) {
        return new InvalidSettingsException(prefix + name, "The value cannot be used.", "Use " + expected + ".");
    }
}
