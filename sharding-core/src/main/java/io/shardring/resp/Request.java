package io.shardring.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** One encoded command, whose argument 0 is its name; or several commands that travel as one. Immutable. */
public final class Request {
    private static final int[] NO_ARGUMENTS = {};

    /** Sends nothing, and is answered once everything before it has been. */
    public static final Request NOTHING = sequence(List.of());

    private final Bytes frame;
    private final int commands;
    private final boolean sequence;
    private final Protocol protocol;

    /** Where each argument starts and ends in the frame's array. */
    private final int[] bounds;

    private Request(Bytes frame, int[] bounds, int commands, boolean sequence, Protocol protocol) {
        this.protocol = protocol;
        this.frame = frame;
        this.bounds = bounds;
        this.commands = commands;
        this.sequence = sequence;
    }

    /** Reads a well-formed command. */
    public static Request parse(Bytes frame) {
        return parse(frame, Protocol.RESP3);
    }

    static Request parse(Bytes frame, Protocol protocol) {
        byte[] data = frame.data();
        int[] bounds = new int[2 * (int) Resp.number(data, frame.from())];
        int at = Resp.lineEnd(data, frame.from(), frame.to());
        for (int i = 0; i < bounds.length; i += 2) {
            bounds[i] = Resp.lineEnd(data, at, frame.to());
            bounds[i + 1] = bounds[i] + (int) Resp.number(data, at);
            at = bounds[i + 1] + Resp.CRLF;
        }
        return new Request(frame, bounds, 1, false, protocol);
    }

    /** Encodes a command. An argument is {@link Bytes}, a collection of arguments, or else its text. */
    public static Request of(Object... arguments) {
        List<Bytes> flat = new ArrayList<>();
        flatten(Arrays.asList(arguments), flat);
        int length = Resp.lineLength(flat.size());
        for (Bytes argument : flat) {
            length = Math.addExact(length, Resp.bulkLength(argument));
        }
        byte[] frame = new byte[length];
        int at = Resp.writeLine(frame, 0, '*', flat.size());
        for (Bytes argument : flat) {
            at = Resp.writeBulk(frame, at, argument);
        }
        return parse(Bytes.of(frame));
    }

    private static void flatten(Collection<?> arguments, List<Bytes> flat) {
        for (Object argument : arguments) {
            if (argument instanceof Bytes bytes) {
                flat.add(bytes);
            } else if (argument instanceof Collection<?> several) {
                flatten(several, flat);
            } else {
                flat.add(Bytes.of(argument.toString()));
            }
        }
    }

    /** Commands that are sent with nothing between them, and answered by one array of their replies. */
    public static Request sequence(List<Request> requests) {
        byte[] frame = new byte
                [Math.toIntExact(
                        requests.stream().mapToLong(each -> each.frame.length()).sum())];
        int at = 0;
        for (Request request : requests) {
            at = Resp.write(frame, at, request.frame);
        }
        return new Request(Bytes.of(frame), NO_ARGUMENTS, requests.size(), true, Protocol.RESP3);
    }

    /** A command of the arguments at these places, for the same protocol. */
    public Request select(int[] places) {
        int length = Resp.lineLength(places.length);
        for (int place : places) {
            length += bounds[2 * place + 1] + Resp.CRLF - lineStart(place);
        }
        byte[] data = new byte[length];
        int[] newBounds = new int[2 * places.length];
        int at = Resp.writeLine(data, 0, '*', places.length);
        for (int i = 0; i < places.length; i++) {
            int start = lineStart(places[i]);
            newBounds[2 * i] = at + bounds[2 * places[i]] - start;
            newBounds[2 * i + 1] = at + bounds[2 * places[i] + 1] - start;
            System.arraycopy(frame.data(), start, data, at, newBounds[2 * i + 1] + Resp.CRLF - at);
            at = newBounds[2 * i + 1] + Resp.CRLF;
        }
        return new Request(Bytes.of(data), newBounds, 1, false, protocol);
    }

    /** Where the line with an argument's length starts. */
    private int lineStart(int index) {
        return index == 0 ? Resp.lineEnd(frame.data(), frame.from(), frame.to()) : bounds[2 * index - 1] + Resp.CRLF;
    }

    /** The same, to be answered in this version of the protocol. */
    public Request in(Protocol version) {
        return version == protocol ? this : new Request(frame, bounds, commands, sequence, version);
    }

    public Protocol protocol() {
        return protocol;
    }

    public Bytes frame() {
        return frame;
    }

    public boolean isSequence() {
        return sequence;
    }

    /** How many replies Redis sends. */
    public int commands() {
        return commands;
    }

    /** The number of arguments, with the name. */
    public int size() {
        return bounds.length / 2;
    }

    public Bytes argument(int index) {
        return new Bytes(frame.data(), bounds[2 * index], bounds[2 * index + 1]);
    }

    /** The arguments from this one on, in a list that the caller may change. */
    public List<Bytes> arguments(int first) {
        List<Bytes> arguments = new ArrayList<>();
        for (int i = first; i < size(); i++) {
            arguments.add(argument(i));
        }
        return arguments;
    }

    /** An argument in upper case, for comparing with a keyword. Empty if there is none. */
    public String word(int index) {
        if (index >= size()) {
            return "";
        }
        int from = bounds[2 * index];
        return new String(frame.data(), from, bounds[2 * index + 1] - from, ISO_8859_1).toUpperCase(Locale.ROOT);
    }

    /** An argument as a count, or -1 if it is missing or not one. */
    public long count(int index) {
        try {
            return Math.max(-1, Long.parseLong(word(index)));
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
