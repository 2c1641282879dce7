package io.shardring.resp;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the parts of a key that look like ids or tokens, because they can be secrets. */
final class KeyMask {
    /** An e-mail address; or else a long run of the characters that tokens have; or else a word. */
    private static final Pattern PART = Pattern.compile("[\\w.+-]++@[\\w.-]++|[\\w+/=.~%-]{16,}+|[\\p{L}\\p{N}-]++");

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}-]++");

    /** A digit; or more capitals, consonants in a row or letters than a name has; or nothing but hex digits. */
    private static final Pattern ID = Pattern.compile(
            "\\p{N}|[a-z][A-Z]{2}|([A-Z][a-z]{0,2}){4}[a-z]|[a-z]{20}|[A-Z]{16}|[b-df-hj-np-tv-xz]{6}|^[a-fA-F-]{8,}$");

    /** A token in Base64 falls into words, of which some look harmless. Such a token has both cases. */
    private static final Pattern MIXED = Pattern.compile("(?=.*[a-z])(.*?[A-Z]){3}");

    private KeyMask() {}

    /** The text with a star in place of each such part. */
    static String of(String text) {
        return PART.matcher(text).replaceAll(part -> Matcher.quoteReplacement(masked(part.group())));
    }

    private static String masked(String part) {
        boolean token = part.length() >= 16
                && MIXED.matcher(part).lookingAt()
                && ID.matcher(part).find();
        return token || part.contains("@")
                ? "*"
                : WORD.matcher(part).replaceAll(word -> ID.matcher(word.group()).find() ? "*" : word.group());
    }
}
