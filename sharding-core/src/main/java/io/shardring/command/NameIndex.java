package io.shardring.command;

import io.shardring.resp.Bytes;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Finds a row by a request's first word, in any case, without making text of that word. */
final class NameIndex {
    private static final int SIZE = 2048;
    private static final int CASE_BIT = 0x20;

    private final @Nullable CommandSpec[] rows = new CommandSpec[SIZE];

    NameIndex(Collection<CommandSpec> specs) {
        for (CommandSpec spec : specs) {
            int at = slot(Bytes.of(spec.name()));
            while (rows[at] != null) {
                at = (at + 1) % SIZE;
            }
            rows[at] = spec;
        }
    }

    @Nullable
    CommandSpec find(Bytes word) {
        for (int at = slot(word); ; at = (at + 1) % SIZE) {
            CommandSpec spec = rows[at];
            if (spec == null || spells(word, spec.name())) {
                return spec;
            }
        }
    }

    private static int slot(Bytes word) {
        int hash = 0;
        for (int i = word.from(); i < word.to(); i++) {
            hash = 31 * hash + (word.data()[i] & ~CASE_BIT);
        }
        return hash & (SIZE - 1);
    }

    private static boolean spells(Bytes word, String name) {
        boolean same = word.length() == name.length();
        for (int i = 0; same && i < name.length(); i++) {
            int letter = word.data()[word.from() + i];
            same = name.charAt(i) == (letter >= 'a' && letter <= 'z' ? letter - CASE_BIT : letter);
        }
        return same;
    }
}
