package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.node.Caller;
import io.shardring.placement.CustomPlacement;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.settings.Address;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ShardringSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Reads and writes the record on one node. It is a hash, which allows compare-and-set on every version of Redis, even
 * when memory is full. Eviction and flushes can take a key, so a function library holds a backup where that is allowed.
 */
public final class RecordStore {
    private static final String LIBRARY = "__ring___";
    private static final Lua WRITE = new Lua("replicas", "record-write");

    private static final Lua FLUSH = new Lua("flush");

    private final String ownLibraries;
    private final List<CustomPlacement> customs;

    /**
     * What one node holds.
     *
     * @param node the name under which this server was given the record
     * @param address the address that was recorded for it then
     */
    public record Stored(RingRecord record, String node, String address) {}

    /**
     * All that one node says about its ring.
     *
     * @param stored its key, which can also hold a proposal
     * @param record the one in force; or else its backup, which does not say whose it is
     */
    public record Holding(Optional<Stored> stored, Optional<RingRecord> record) {}

    RecordStore(ShardringSettings settings) {
        ownLibraries = LIBRARY + settings.database() + "_";
        customs = settings.customPlacements();
    }

    /** Whether a function library is some ring's backup, and not a user's. */
    public static boolean isBackup(Reply library) {
        return library.field("library_name").text().startsWith(LIBRARY);
    }

    /** A flush that leaves the record. */
    public static Request flush(Request flush) {
        return FLUSH.call(List.of(OwnKeys.RECORD), "", flush.arguments(0));
    }

    /** Empties a node, but only while it holds this record, so that a coordinator that was paused cannot do so late. */
    public static Request emptyUnder(RingRecord record) {
        return FLUSH.call(List.of(OwnKeys.RECORD), stamp(record), "FLUSHDB", "ASYNC");
    }

    /** Changes with every change of the record, and is cheap to poll. */
    static String stamp(RingRecord record) {
        return record.epoch() + ":"
                + Integer.toHexString(RecordFormat.write(record).hashCode());
    }

    CompletableFuture<String> readStamp(Caller node) {
        return node.ask("HGET", OwnKeys.RECORD, "stamp")
                .thenApply(stamp -> stamp.orThrow().isNull() ? "" : stamp.text());
    }

    public CompletableFuture<Optional<Stored>> read(Caller node) {
        return node.ask("HMGET", OwnKeys.RECORD, "record", "node", "address").thenApply(reply -> {
            if (reply.isError() && reply.text().startsWith("NOPERM")) {
                throw new InvalidSettingsException(
                        "username",
                        "This user may not read the ring's record (" + reply.text()
                                + "), so it could not follow a change of layout.",
                        "Grant it +hget +hmget ~" + OwnKeys.PREFIX + "*.");
            }
            if (reply.isError() && reply.text().matches("(MOVED|CLUSTERDOWN) .*")) {
                throw new InvalidSettingsException(
                        "nodes",
                        "A node runs as part of a Redis Cluster.",
                        "Restart each node with cluster-enabled no. Its keys stay, and the placement type slots with the hash cluster finds them.");
            }
            List<Reply> fields = reply.elements();
            return fields.get(0).isNull()
                    ? Optional.empty()
                    : Optional.of(new Stored(
                            RecordFormat.read(fields.get(0).text(), customs),
                            fields.get(1).text(),
                            fields.get(2).text()));
        });
    }

    /** Reads the record, and its backup too unless the record is in force. */
    public CompletableFuture<Holding> look(Caller node) {
        return read(node).thenCompose(stored -> {
            Optional<RingRecord> inForce = stored.map(Stored::record).filter(record -> record.epoch() > 0);
            return inForce.isPresent()
                    ? completedFuture(new Holding(stored, inForce))
                    : recover(node).thenApply(backup -> new Holding(stored, backup));
        });
    }

    /** The record in force, or else its backup. */
    public CompletableFuture<Optional<RingRecord>> readOrRecover(Caller node) {
        return look(node).thenApply(Holding::record);
    }

    /** A backup has the record in a comment, on the second line of its code. */
    private CompletableFuture<Optional<RingRecord>> recover(Caller node) {
        return libraries(node, ownLibraries, "WITHCODE")
                .thenApply(found -> found.stream()
                        .map(library -> library.field("library_code")
                                .text()
                                .lines()
                                .toList()
                                .get(1))
                        .map(comment -> RecordFormat.read(comment.substring("--".length()), customs))
                        .max(Comparator.comparingLong(RingRecord::epoch)));
    }

    /** The backups of all rings on a server, with their code. */
    public static CompletableFuture<List<Reply>> backups(Caller node) {
        return libraries(node, LIBRARY, "WITHCODE");
    }

    /** There are none where the server has no functions, or forbids them. */
    private static CompletableFuture<List<Reply>> libraries(Caller node, String prefix, String... options) {
        return node.ask("FUNCTION", "LIST", "LIBRARYNAME", prefix + "*", List.of(options))
                .thenApply(list -> list.isError() ? List.of() : list.elements());
    }

    /** Writes the record unless the node has one of that epoch or later. A proposal needs a node with none at all. */
    public CompletableFuture<Written> raise(Caller node, String name, RingRecord record) {
        return write(node, name, record, "");
    }

    /** Writes the record only if the node holds exactly the one before it. */
    public CompletableFuture<Written> replace(Caller node, String name, RingRecord previous, RingRecord record) {
        return write(node, name, record, RecordFormat.write(previous));
    }

    /** Whether a write took place, and how many replicas the node has. */
    public record Written(boolean done, long replicas) {}

    private CompletableFuture<Written> write(Caller node, String name, RingRecord record, String expected) {
        Address address = record.addresses().get(name);
        Request write = WRITE.call(
                List.of(OwnKeys.RECORD),
                expected,
                record.epoch(),
                RecordFormat.write(record),
                stamp(record),
                name,
                address == null ? "" : address.url());
        return node.call(write).thenApply(Reply::elements).thenCompose(reply -> {
            Written written =
                    new Written(reply.get(0).integer() == 1, reply.get(1).integer());
            return written.done ? backUp(node, record).thenApply(ignored -> written) : completedFuture(written);
        });
    }

    /** Loads the backup if it is missing, and deletes older ones. It never fails. */
    public CompletableFuture<?> backUp(Caller node, RingRecord record) {
        return libraries(node, ownLibraries)
                .thenCompose(found -> {
                    List<Long> epochs = found.stream()
                            .map(library -> Long.valueOf(
                                    library.field("library_name").text().substring(ownLibraries.length())))
                            .toList();
                    if (record.epoch() == 0 || epochs.stream().anyMatch(epoch -> epoch >= record.epoch())) {
                        return completedFuture(Reply.OK);
                    }
                    String name = ownLibraries + record.epoch();
                    String code = "#!lua name=%s\n--%s\nredis.register_function('%s', function() end)"
                            .formatted(name, RecordFormat.write(record), name);
                    List<Request> requests = new ArrayList<>(List.of(Request.of("FUNCTION", "LOAD", code)));
                    epochs.forEach(epoch -> requests.add(Request.of("FUNCTION", "DELETE", ownLibraries + epoch)));
                    return node.call(Request.sequence(requests));
                })
                .exceptionally(ignored -> Reply.OK);
    }
}
