package io.shardring.spring.actuate;

import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.boot.actuate.endpoint.SanitizableData;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;

/**
 * Hides the ring's passwords from {@code env} and {@code configprops}, which mask nothing once they are told to show
 * values. It cannot know a variable of another name that a placeholder reads a password from.
 */
final class PasswordSanitizer implements SanitizingFunction {
    private static final Pattern RING_PROPERTY = Pattern.compile("^(sharding|spring[._]data)[._]redis[._]");

    /** A Redis URL with credentials, or a whole command line or JSON document that sets a password. */
    private static final Pattern HOLDS_PASSWORD =
            Pattern.compile("(?is)redis[a-z+-]*://.*@|(sharding|spring\\W+data)\\W+redis.*password");

    @Override
    public SanitizableData apply(SanitizableData data) {
        if (data.getValue() == null) {
            return data;
        }
        String key = data.getKey().toLowerCase(Locale.ROOT);
        String value = data.getValue().toString();
        boolean secret = (RING_PROPERTY.matcher(key).find() && (key.endsWith("password") || value.contains("@")))
                || HOLDS_PASSWORD.matcher(value).find();
        return secret ? data.withSanitizedValue() : data;
    }
}
