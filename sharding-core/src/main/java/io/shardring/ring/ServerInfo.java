package io.shardring.ring;

import io.shardring.node.Caller;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** A server's answer to {@code INFO}. */
public record ServerInfo(Map<String, String> fields) {

    /** Fails if the server refuses the command. */
    public static CompletableFuture<ServerInfo> of(Caller server) {
        return server.ask("INFO")
                .thenApply(info -> new ServerInfo(info.orThrow()
                        .text()
                        .lines()
                        .map(line -> line.split(":", 2))
                        .filter(pair -> pair.length == 2)
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, second) -> first))));
    }

    public String runId() {
        return fields.getOrDefault("run_id", "");
    }

    public boolean isPrimary() {
        return "master".equals(fields.get("role"));
    }

    public long number(String field) {
        return Long.parseLong(fields.getOrDefault(field, "0"));
    }
}
