package io.shardring.spring.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Undoes the numbering, quotes and escapes with which redis-cli prints a reply. */
public final class RedisCliText {
    private static final Pattern QUOTED = Pattern.compile("(?: *+\\d++\\) )?\"(.*)\"", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|([nrtab\\\\\"]))");

    private RedisCliText() {}

    /** The bytes that a line stands for, if redis-cli has put it in quotes, and otherwise its own. */
    public static byte[] unquoted(String line) {
        Matcher quoted = QUOTED.matcher(line);
        if (!quoted.matches()) {
            return line.getBytes(UTF_8);
        }
        String text = quoted.group(1);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int from = 0;
        for (Matcher escape = ESCAPE.matcher(text); escape.find(); from = escape.end()) {
            bytes.writeBytes(text.substring(from, escape.start()).getBytes(UTF_8));
            bytes.write(
                    escape.group(1) != null
                            ? HexFormat.fromHexDigits(escape.group(1))
                            : "\n\r\t\7\b\\\"".charAt("nrtab\\\"".indexOf(escape.group(2))));
        }
        bytes.writeBytes(text.substring(from).getBytes(UTF_8));
        return bytes.toByteArray();
    }
}
