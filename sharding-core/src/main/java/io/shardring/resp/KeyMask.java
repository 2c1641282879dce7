package io.shardring.resp;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the parts of a key that look like ids or tokens, because they can be secrets. */
final class KeyMask {
    /** What lies between a key's colons, or the quotes that a message puts round it. */
    private static final Pattern FIELD = Pattern.compile("[^:\"]++");

    /** How {@link Bytes#quoted} shows bytes that are no text. The letters among them are part of the same id. */
    private static final Pattern BINARY = Pattern.compile("\\uFFFD|\\\\x\\p{XDigit}{2}");

    /** A run of the characters that an e-mail address has, also when it is URL-encoded. */
    private static final Pattern ADDRESS = Pattern.compile("[\\p{L}\\p{N}_.+'%@-]++");

    private static final Pattern AT = Pattern.compile(".(@|%40).");

    /** A long run of the characters that tokens have. */
    private static final Pattern RUN = Pattern.compile("[\\w+/=.~%-]{16,}+");

    /** A token in Base64 falls into words, of which some look harmless. Such a token has both cases. */
    private static final Pattern MIXED = Pattern.compile("(?=.*[a-z])(.*?[A-Z]){3}");

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}-]++");

    /** A digit; or more capitals, consonants in a row or letters than a name has; or nothing but hex digits. */
    private static final Pattern ID =
            Pattern.compile("\\p{N}|[a-z][A-Z]{2}|([A-Z][a-z]{0,2}){4}[a-z]|[a-z]{20}|[A-Z]{16}"
                    + "|(?i:[b-df-hj-np-tv-xz]{6})|^[a-fA-F-]{8,}$");

    private static final Pattern VERSION = Pattern.compile("v[0-9]{1,2}");

    /** The name in {@code cart-42}. It has a letter that is no hex digit, so it does not start a UUID. */
    private static final Pattern LABEL = Pattern.compile("(?=[a-f]*+[g-z])[a-z]{3,}+-(?=.)");

    private KeyMask() {}

    /** The text with a star in place of each such part. */
    static String of(String text) {
        String masked = each(FIELD, text, field -> has(BINARY, field) ? "*" : field);
        masked = each(ADDRESS, masked, run -> has(AT, run) ? "*" : run);
        masked = each(RUN, masked, run -> MIXED.matcher(run).lookingAt() && has(ID, run) ? "*" : run);
        return each(WORD, masked, KeyMask::word);
    }

    private static String word(String word) {
        if (!has(ID, word) || VERSION.matcher(word).matches()) {
            return word;
        }
        Matcher label = LABEL.matcher(word);
        return label.lookingAt() && !has(ID, label.group()) ? label.group() + "*" : "*";
    }

    private static boolean has(Pattern pattern, String text) {
        return pattern.matcher(text).find();
    }

    private static String each(Pattern part, String text, UnaryOperator<String> change) {
        return part.matcher(text).replaceAll(found -> Matcher.quoteReplacement(change.apply(found.group())));
    }
}
