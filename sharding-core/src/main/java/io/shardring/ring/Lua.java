package io.shardring.ring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardring.resp.Bytes;
import io.shardring.resp.Request;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** One of the ring's own scripts, from a resource in the {@code lua} folder. */
public final class Lua {
    private final Bytes source;

    /** Joins the files in order, so that earlier ones can define functions for the last. */
    public Lua(String... files) {
        // Redis hashes the text at every call, so the comments are left behind.
        source = Bytes.of(Arrays.stream(files)
                .flatMap(file -> read(file).lines())
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("--"))
                .collect(Collectors.joining("\n")));
    }

    private static String read(String file) {
        try (InputStream in =
                requireNonNull(Lua.class.getResourceAsStream("/io/shardring/lua/" + file + ".lua"), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Request call(List<Bytes> keys, Object... arguments) {
        return Request.of("EVAL", source, keys.size(), keys, Arrays.asList(arguments));
    }
}
