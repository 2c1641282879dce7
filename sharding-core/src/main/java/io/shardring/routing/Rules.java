package io.shardring.routing;

import io.shardring.command.Command;
import io.shardring.command.Options;
import io.shardring.error.CommandRefusedException;
import io.shardring.resp.Bytes;
import io.shardring.resp.Request;
import io.shardring.ring.OwnKeys;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import io.shardring.settings.CrossTag;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Decides whether a command can have a right answer. It looks at tags, never at where keys land. For any thread. */
final class Rules {
    private static final System.Logger LOG = System.getLogger(Rules.class.getName());
    private static final int MAX_REPORTS = 1000;

    private final Ring ring;
    private final int database;
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    Rules(Ring ring) {
        this.ring = ring;
        database = ring.settings().database();
    }

    /** Throws if the command is refused. */
    void check(Command command) {
        Topology topology = ring.topology();
        for (Bytes key : command.keys()) {
            if (OwnKeys.contains(key)) {
                throw new CommandRefusedException(
                        command.name() + " names " + key.quoted() + ", but keys that start with \"" + OwnKeys.PREFIX
                                + "\" belong to the ring itself. Use another name.");
            }
            topology.requirePlace(key);
        }
        switch (command.kind()) {
            case REFUSED ->
                throw new CommandRefusedException(
                        name(command) + " is refused: " + command.spec().note());
            case ATOMIC, SCRIPT, BLOCKING, TRANSACTION -> requireOneTag(command.name(), command.keys());
            case FORWARD, STAGE -> checkOptions(command);
            default -> {}
        }
    }

    /** Throws unless the command can go to one node as it is, under the tags that hold now. */
    void checkWhole(Command command) {
        requireOneTag(command.name(), command.keys());
        checkOptions(command);
        command.members().forEach(this::checkOptions);
    }

    /** With its subcommand. Other arguments stay out of messages, because they can be passwords. */
    private static String name(Command command) {
        return command.name().equals("CLIENT") ? "CLIENT " + command.request().word(1) : command.name();
    }

    private void checkOptions(Command command) {
        Request request = command.request();
        if (command.name().equals("COPY")) {
            for (int i = 3; i < request.size() - 1; i++) {
                if (request.word(i).equals("DB") && request.count(i + 1) != database) {
                    throw new CommandRefusedException("COPY to another database would take "
                            + request.argument(1).quoted()
                            + " out of the ring. Use DUMP, and RESTORE on a connection to that database.");
                }
            }
        }
        for (Bytes pattern : Options.sortPatterns(command)) {
            // Only the text before the star is the same in every key that the pattern makes.
            Bytes fixed = pattern.slice(0, pattern.indexOf('*'));
            Bytes source = request.argument(1);
            if (!ring.topology().keepsWith(fixed, source)) {
                needsOneNode(command.name() + " of " + source.quoted() + " reads other keys through " + pattern.quoted()
                        + ", and they can be on any node. "
                        + (ring.topology().keepsWith(Bytes.of("{t}:weight:"), Bytes.of("{t}:list"))
                                ? "Put the sorted key's hash tag before the star, as in \"{tag}:list\" BY \"{tag}:weight:*\"."
                                : "This placement cannot keep a pattern's keys together, so sort in the application."));
            }
            requireOneTag(command.name() + " with a pattern", command.keys());
        }
    }

    void requireOneTag(String what, List<Bytes> keys) {
        Bytes stranger = ring.topology().stranger(keys);
        if (stranger != null) {
            needsOneNode(what + " needs its keys to stay together, but "
                    + keys.get(0).quoted() + " and " + stranger.quoted()
                    + " have no hash tag in common. " + ring.topology().tagAdvice());
        }
    }

    /** Refuses what only a ring of one node could do. Under {@code cross-tag: warn}, reports it and returns. */
    void needsOneNode(String message) {
        if (ring.settings().crossTag() == CrossTag.REFUSE
                || ring.topology().record().names().size() > 1) {
            throw new CommandRefusedException(message);
        }
        // One line for each shape of key. That also keeps ids, which can be secrets, out of the log.
        int cure = message.lastIndexOf(". ");
        String shape = Bytes.maskIds(message.substring(0, cure)) + message.substring(cure);
        if (reported.size() < MAX_REPORTS && reported.add(shape)) {
            LOG.log(System.Logger.Level.WARNING, "A ring of more nodes would refuse this. " + shape);
        }
    }
}
