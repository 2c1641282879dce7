package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.node.Caller;
import io.shardring.node.Futures;
import io.shardring.resp.ErrorReply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of a node's {@code CLIENT LIST}. */
public record Client(Map<String, String> fields) {

    /** Throws if the node refused the command. */
    public static CompletableFuture<List<Client>> list(Caller node) {
        return node.ask("CLIENT", "LIST")
                .thenApply(
                        list -> list.orThrow().text().lines().map(Client::parse).toList());
    }

    private static Client parse(String line) {
        return new Client(Stream.of(line.split(" "))
                .map(field -> field.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, second) -> first)));
    }

    /** The highest epoch that a connection of this database's ring carries; 0 where the node will not say. */
    static CompletableFuture<Long> highestEpoch(Caller node, int database) {
        return list(node)
                .thenApply(clients -> clients.stream()
                        .flatMap(client -> client.ringName(database).stream())
                        .mapToLong(ConnectionName::epoch)
                        .max()
                        .orElse(0))
                .exceptionallyCompose(failure ->
                        Futures.cause(failure) instanceof ErrorReply ? completedFuture(0L) : failedFuture(failure));
    }

    public String get(String field) {
        return fields.getOrDefault(field, "");
    }

    /** The application's own part of a ring connection's name, or null. */
    public @Nullable String ownName() {
        return ConnectionName.clientName(get("name"));
    }

    /** Present if this connection carries commands for the ring in that database. */
    public Optional<ConnectionName> ringName(int database) {
        return ConnectionName.parse(get("name")).filter(name -> name.database() == database);
    }
}
