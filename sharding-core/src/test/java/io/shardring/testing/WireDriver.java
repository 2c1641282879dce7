package io.shardring.testing;

import io.shardring.error.CommandRefusedException;
import io.shardring.testing.Wire.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs actions over a bare socket. An outcome keeps each reply's type and bytes.
 *
 * @param pipelined whether it sends everything before it reads anything
 */
public record WireDriver(Wire wire, boolean pipelined) implements Differential.Driver {
    private static final Pattern REFUSAL = Pattern.compile("^-(ERR|EXECABORT) .*(is refused|hash tag|needs every node"
            + "|cannot leave database|another database|belong to the ring|is about the connection)");

    @Override
    public List<Object> run(List<Action> actions) {
        if (pipelined) {
            wire.write(actions.stream().map(WireDriver::encode).collect(Collectors.joining()));
        }
        List<Object> outcomes = new ArrayList<>();
        for (Action action : actions) {
            if (!pipelined) {
                wire.write(encode(action));
            }
            outcomes.add(outcome(action));
        }
        return outcomes;
    }

    private static String encode(Action action) {
        String members = action.members().stream().map(WireDriver::encode).collect(Collectors.joining());
        return (action.isTransaction() ? Wire.encode("MULTI") + members : "")
                + Wire.encode(action.words().toArray(String[]::new));
    }

    private Object outcome(Action action) {
        int count = action.isTransaction() ? action.members().size() + 2 : 1;
        List<Frame> replies = Stream.generate(wire::read).limit(count).toList();
        Frame last = replies.get(count - 1);
        if (last.isError()
                && replies.stream()
                        .anyMatch(reply -> REFUSAL.matcher(reply.head()).find())) {
            return new CommandRefusedException(last.head());
        } else if (!action.isTransaction()) {
            return value(last);
        }
        boolean ran = last.head().equals("*" + action.members().size() + "\r\n");
        return ran ? last.elements().stream().map(WireDriver::value).toList() : replies.toString();
    }

    /** Numbers and lists are such, so that expiries can be rounded and sets sorted. */
    private static Object value(Frame reply) {
        if (reply.head().startsWith(":")) {
            return Long.valueOf(reply.head().substring(1).strip());
        }
        return reply.elements().isEmpty()
                ? reply.head()
                : Stream.concat(
                                Stream.of(reply.head()),
                                reply.elements().stream().map(WireDriver::value))
                        .toList();
    }
}
