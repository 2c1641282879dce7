package io.shardring.command;

import io.shardring.resp.Bytes;
import io.shardring.resp.Request;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request, with its row of the table and its keys.
 *
 * @param positions the keys' places among the arguments
 * @param keys none if the request is malformed, so that any node can give Redis's own error
 * @param members for a whole transaction, the commands inside it
 */
public record Command(CommandSpec spec, Request request, int[] positions, List<Bytes> keys, List<Command> members) {

    public static Command of(CommandSpec spec, Request request) {
        int[] positions = spec.keys().find(request);
        if (positions.length == 1) {
            return new Command(spec, request, positions, List.of(request.argument(positions[0])), List.of());
        }
        List<Bytes> keys = new ArrayList<>(positions.length);
        for (int position : positions) {
            keys.add(request.argument(position));
        }
        return new Command(spec, request, positions, keys, List.of());
    }

    /** This command as far as it concerns these keys, for a step that needs no others. */
    public Command on(List<Bytes> someKeys) {
        return new Command(spec, request, positions, someKeys, members);
    }

    /** The channel that it publishes to, or null. */
    public @Nullable Bytes channel() {
        return kind() == Kind.PUBLISH && request.size() > 1 ? request.argument(1) : null;
    }

    /** Its keys, or the channel that is routed like one. */
    public List<Bytes> routedBy() {
        Bytes channel = channel();
        return channel == null ? keys : List.of(channel);
    }

    public String name() {
        return spec.name();
    }

    public Kind kind() {
        return spec.kind();
    }
}
