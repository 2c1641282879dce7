package io.shardring.proxy;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.resp.Bytes;
import io.shardring.resp.Request;
import io.shardring.ring.EventFlags;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the port refuses on top of the command table. The application's own code may administer its servers; a client of the
 * port may only use the data.
 */
final class Guard {
    private static final Set<String> ADMINISTER = Set.of(
            "ACL CAT",
            "ACL GENPASS",
            "ACL WHOAMI",
            "BGREWRITEAOF",
            "BGSAVE",
            "CONFIG RESETSTAT",
            "CONFIG REWRITE",
            "MEMORY PURGE",
            "MODULE LIST",
            "PFDEBUG",
            "PFSELFTEST",
            "SAVE",
            "SLOWLOG GET",
            "SLOWLOG LEN",
            "SLOWLOG RESET");

    /** What drivers and tools ask for. A pattern could match a password. */
    private static final List<String> READABLE =
            List.of("appendonly", "databases", "maxmemory", "maxmemory-policy", EventFlags.SETTING, "save", "timeout");

    private static final Bytes OWN_NAMES = Bytes.of("__ring__");

    private Guard() {}

    /** Why the command is refused, or null. */
    static @Nullable String refusal(Command command) {
        String name = command.name();
        Request request = command.request();
        if (command.kind() == Kind.UNKNOWN && name.indexOf('\0') >= 0) {
            // Redis compares names only up to that byte, so it could take this for any command.
            return "A command whose name holds a zero byte is refused.";
        }
        if (ADMINISTER.contains(name)
                || (name.equals("CONFIG SET")
                        && !(request.size() == 4 && request.word(2).equalsIgnoreCase(EventFlags.SETTING)))) {
            return name
                    + " is refused: it administers a server, which this port does not allow. Connect to the node directly.";
        }
        if (name.equals("CONFIG GET")
                && !request.arguments(2).stream()
                        .allMatch(setting -> READABLE.contains(setting.text().toLowerCase(Locale.ROOT)))) {
            return name + " is refused: this port gives only " + String.join(", ", READABLE)
                    + ". Connect to the node directly.";
        }
        boolean code = command.kind() == Kind.SCRIPT || name.startsWith("SCRIPT ") || name.startsWith("FUNCTION ");
        if (code && request.frame().contains(OWN_NAMES)) {
            return name + " is refused: it mentions " + OWN_NAMES.quoted()
                    + ", and such names belong to the ring itself.";
        }
        return null;
    }
}
