package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.command.Command;
import io.shardring.command.CommandSpec;
import io.shardring.command.CommandTable;
import io.shardring.command.KeyFinder;
import io.shardring.command.Kind;
import io.shardring.node.Line;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Ring;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Asks a node about commands that the table lacks, such as a module's, and remembers the answers that always hold. */
final class Learner {
    private final Ring ring;
    private final Map<String, CommandSpec> learnt = new ConcurrentHashMap<>();

    Learner(Ring ring) {
        this.ring = ring;
    }

    /** By the table, or by what has been learnt. For any thread. */
    Command classify(Request request) {
        Command command = CommandTable.classify(request);
        CommandSpec spec = command.kind() == Kind.UNKNOWN ? learnt.get(command.name()) : null;
        return spec == null ? command : Command.of(spec, request);
    }

    CompletableFuture<Command> ask(Command unknown) {
        Line line = ring.topology().anyNode().line();
        Request request = unknown.request();
        return line.call(Request.of("COMMAND", "INFO", unknown.name().replace(' ', '|')))
                .thenCompose(info -> {
                    if (info.isError()) {
                        return completedFuture(refused(
                                unknown,
                                "the node would not say where its keys are (" + info.text()
                                        + "). Allow this user to run COMMAND."));
                    }
                    List<Reply> fields = info.elements().get(0).elements();
                    if (fields.isEmpty()) {
                        // The server does not know it either, and will say so itself.
                        return completedFuture(Command.of(spec(unknown, Kind.ANY_NODE, KeyFinder.NONE, true), request));
                    }
                    return describe(unknown, fields, line);
                });
    }

    private CompletableFuture<Command> describe(Command unknown, List<Reply> fields, Line line) {
        List<String> flags = fields.get(2).elements().stream().map(Reply::text).toList();
        Kind kind = flags.contains("blocking") ? Kind.BLOCKING : Kind.ATOMIC;
        boolean readOnly = flags.contains("readonly");
        int first = (int) fields.get(3).integer();
        Request request = unknown.request();
        if (unknown.name().startsWith("FT.")) {
            return completedFuture(refused(
                    unknown,
                    "a search index covers one node's keys only. Keep indexed data on a plain Redis beside the ring."));
        }
        if (first > 0 && !flags.contains("movablekeys")) {
            KeyFinder keys = KeyFinder.range(first, (int) fields.get(4).integer(), Math.max(1, (int)
                    fields.get(5).integer()));
            CommandSpec spec = spec(unknown, kind, keys, readOnly);
            learnt.put(unknown.name(), spec);
            return completedFuture(Command.of(spec, request));
        }
        return line.call(Request.of("COMMAND", "GETKEYS", request.arguments(0))).thenApply(keys -> {
            if (keys.isError() || keys.elements().isEmpty()) {
                return refused(
                        unknown,
                        "it names no key, so nothing says which node should answer. Connect to a node directly.");
            }
            List<Bytes> names = keys.elements().stream().map(Reply::bytes).toList();
            return new Command(spec(unknown, kind, KeyFinder.NONE, readOnly), request, new int[0], names, List.of());
        });
    }

    private static CommandSpec spec(Command unknown, Kind kind, KeyFinder keys, boolean readOnly) {
        return new CommandSpec(unknown.name(), kind, keys, readOnly, "");
    }

    private static Command refused(Command unknown, String why) {
        return Command.of(new CommandSpec(unknown.name(), Kind.REFUSED, KeyFinder.NONE, true, why), unknown.request());
    }
}
