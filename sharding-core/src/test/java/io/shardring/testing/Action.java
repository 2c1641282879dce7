package io.shardring.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;

/**
 * One generated command, or a whole transaction. Each character of a word stands for one byte.
 *
 * @param words for a transaction, {@code EXEC} or {@code DISCARD}
 * @param members the commands that follow {@code MULTI}
 * @param flags as {@code workload.txt} defines them
 * @param refused whether a ring must refuse it
 */
public record Action(List<String> words, List<Action> members, String flags, boolean refused) {
    /** A command that a ring must run. */
    public static Action of(String... words) {
        return new Action(List.of(words), List.of(), "", false);
    }

    public String name() {
        return words.get(0);
    }

    public boolean isTransaction() {
        return name().equals("EXEC") || name().equals("DISCARD");
    }

    /** The words after the name. */
    public byte[][] arguments() {
        return words.stream().skip(1).map(word -> word.getBytes(ISO_8859_1)).toArray(byte[][]::new);
    }

    @Override
    public String toString() {
        return (isTransaction() ? "MULTI " + members + " " : "") + String.join(" ", words);
    }
}
