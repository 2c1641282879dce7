package io.shardring.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Splits a command that was typed as one line, with Redis's rules for quotes and escapes. */
final class InlineWords {
    private static final String ESCAPES = "nrtba";
    private static final String ESCAPED = "\n\r\t\b\007";
    private static final String WORD_ENDS = " \t\r\n";
    private static final String SPACES = WORD_ENDS + "\013\f";

    private final String line;
    private int at;

    InlineWords(Bytes line) {
        this.line = new String(line.data(), line.from(), line.length(), ISO_8859_1);
    }

    List<Bytes> read() {
        if (line.indexOf('\0') >= 0) {
            // Redis never finds the end of such a line.
            throw new MalformedRequestException("a zero byte in an inline request");
        }
        List<Bytes> words = new ArrayList<>();
        while (at < line.length()) {
            if (isAt(SPACES)) {
                at++;
            } else {
                words.add(Bytes.of(word().getBytes(ISO_8859_1)));
            }
        }
        return words;
    }

    private boolean isAt(String ends) {
        return at == line.length() || ends.indexOf(line.charAt(at)) >= 0;
    }

    private String word() {
        StringBuilder word = new StringBuilder();
        while (!isAt(WORD_ENDS)) {
            char first = line.charAt(at++);
            if (first == '"' || first == '\'') {
                quoted(first, word);
                break;
            }
            word.append(first);
        }
        return word.toString();
    }

    private void quoted(char quote, StringBuilder word) {
        while (at < line.length() && line.charAt(at) != quote) {
            char next = line.charAt(at++);
            boolean escapes = next == '\\' && at < line.length() && (quote == '"' || line.charAt(at) == quote);
            word.append(escapes ? escaped() : next);
        }
        if (at++ == line.length() || !isAt(SPACES)) {
            throw new MalformedRequestException("unbalanced quotes in request");
        }
    }

    private char escaped() {
        char code = line.charAt(at++);
        if (code == 'x'
                && at + 1 < line.length()
                && HexFormat.isHexDigit(line.charAt(at))
                && HexFormat.isHexDigit(line.charAt(at + 1))) {
            at += 2;
            return (char) HexFormat.fromHexDigits(line, at - 2, at);
        }
        return ESCAPES.indexOf(code) < 0 ? code : ESCAPED.charAt(ESCAPES.indexOf(code));
    }
}
