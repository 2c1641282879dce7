package io.shardring.ring;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.shardring.error.NodeUnavailableException;
import io.shardring.node.Futures;
import io.shardring.node.Node;
import io.shardring.placement.Layout;
import io.shardring.resp.ErrorReply;
import io.shardring.settings.Address;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ReshardOverrides;
import io.shardring.settings.ShardringSettings;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Finds the ring's record at start, or makes the first, and stops a start that would hide keys. It blocks. */
public final class Joiner {
    private static final System.Logger LOG = System.getLogger(Joiner.class.getName());
    private static final int SAMPLED_KEYS = 20_000;

    private final Ring ring;
    private final ShardringSettings settings;
    private final Set<String> unreachable = new HashSet<>();

    /** What a configured node answered. */
    private record Contact(Node node, Optional<RecordStore.Stored> stored, Optional<RingRecord> record) {}

    public Joiner(Ring ring) {
        this.ring = ring;
        settings = ring.settings();
    }

    /** Whether another attempt can help. */
    public boolean isWaiting() {
        return !ring.isJoined() && ring.keeper().identity().failure() == null;
    }

    /**
     * Joins the ring if enough nodes answer. If not, commands fail with the reason until a later attempt succeeds.
     *
     * @throws InvalidSettingsException if the settings do not fit what is on the nodes
     */
    public void attempt() {
        Identity identity = ring.keeper().identity();
        try {
            RingRecord record = find();
            ring.loop().await(() -> {
                ring.join(record);
                return Futures.settled(ring.topology().nodes().stream()
                        .filter(node -> !unreachable.contains(node.name()))
                        .map(Node::caughtUp)
                        .toList());
            });
        } catch (InvalidSettingsException e) {
            identity.stop(e);
        } catch (NodeUnavailableException e) {
            ring.waitFor(
                    e.node(),
                    e.reason()
                            + "; no node that answers holds a ring, and a new one serves only once all its nodes have answered");
        }
        InvalidSettingsException failure = identity.failure();
        if (failure != null) {
            throw failure;
        }
    }

    private RingRecord find() {
        for (int tries = 0; ; tries++) {
            List<CompletableFuture<Contact>> asked =
                    ring.loop().awaitEach(ring.topology().nodes(), this::contact);
            List<Contact> contacts = asked.stream()
                    .filter(each -> !each.isCompletedExceptionally())
                    .map(CompletableFuture::join)
                    .toList();
            List<Throwable> failures = asked.stream()
                    .map(Futures::failure)
                    .filter(Objects::nonNull)
                    .toList();
            failures.stream()
                    .filter(InvalidSettingsException.class::isInstance)
                    .findFirst()
                    .ifPresent(wrong -> {
                        throw (InvalidSettingsException) wrong;
                    });
            unreachable.clear();
            ring.topology().nodes().stream().filter(node -> !node.isUp()).forEach(node -> unreachable.add(node.name()));
            Optional<RingRecord> recorded = contacts.stream()
                    .flatMap(contact -> contact.record.stream())
                    .max(Comparator.comparingLong(RingRecord::epoch));
            if (recorded.isPresent()) {
                return checked(recorded.get(), contacts);
            }
            asked.forEach(Futures::join);
            if (tries == FirstStart.MAX_TRIES) {
                throw new NodeUnavailableException(
                        ring.topology().anchor().name(), "another application is using it for a ring", false, null);
            }
            Optional<RingRecord> unrecorded = new FirstStart(ring).run();
            if (unrecorded.isPresent()) {
                return unrecorded.get();
            }
        }
    }

    private CompletableFuture<Contact> contact(Node node) {
        return ring.store()
                .look(node.line())
                .thenApply(held -> new Contact(node, held.stored(), held.record()))
                .exceptionallyCompose(failure -> failedFuture(
                        Futures.cause(failure) instanceof ErrorReply error
                                ? new NodeUnavailableException(
                                        node.name(), "it answers " + error.getMessage(), false, null)
                                : failure));
    }

    private RingRecord checked(RingRecord record, List<Contact> contacts) {
        if (settings.anyName() && settings.nodes().size() == 1 && record.names().size() == 1) {
            ring.addresses().standIn(record.names().get(0), settings.nodes().get(0));
            return record;
        }
        for (Contact contact : contacts) {
            Address recorded = record.addresses().get(contact.node.name());
            String own = contact.stored
                    .map(RecordStore.Stored::address)
                    .orElse(contact.record.isPresent() && recorded != null ? recorded.url() : "");
            if (own.equals(contact.node.config().address().url())) {
                ring.addresses().trust();
            }
            if (settings.revision() < record.revision()
                    && contact.stored
                            .filter(held -> !held.record().names().contains(held.node()))
                            .isPresent()) {
                ring.addresses().departed(contact.node.name());
            }
        }
        checkLayout(settings, record);
        List<String> unknown = record.namesNotLost().stream()
                .filter(name -> ring.addresses().find(record, name).isEmpty())
                .toList();
        if (!unknown.isEmpty()) {
            throw new InvalidSettingsException(
                    "nodes",
                    "The data belongs to a ring that also has the nodes " + unknown
                            + ". No listed node is at its recorded address, so this"
                            + " may be a copy, and the recorded addresses are not dialled.",
                    "List every node by its recorded name, with its address here:\n\n" + Yaml.withoutAddresses(record));
        }
        if (settings.revision() <= record.revision()
                && !settings.reshard().overrides().equals(ReshardOverrides.NONE)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Remove reshard.force, reshard.offline and reshard.lost from the settings."
                            + " Their move has started, and they would apply to the next one too.");
        }
        if (settings.revision() < record.revision()) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The settings have revision " + settings.revision() + ", and the ring is at " + record.revision()
                            + ". This instance follows the ring. The settings that match it are:\n" + Yaml.of(record));
        }
        return record;
    }

    /** One revision has one layout. */
    static void checkLayout(ShardringSettings settings, RingRecord record) {
        Layout configured = settings.layoutAfter(record.intended());
        if (settings.revision() == record.revision() && !configured.equals(record.intended())) {
            throw new InvalidSettingsException(
                    "revision",
                    String.format(
                            Locale.ROOT,
                            "The nodes hold revision %d with another layout. The settings %s, so about %.0f%% of the keys would be looked for in the wrong place.",
                            record.revision(),
                            record.intended().differenceTo(configured),
                            100 * record.intended().shareMovedBy(configured, SAMPLED_KEYS)),
                    "To move the keys while serving, set revision to " + (record.revision() + 1)
                            + ". To keep the ring as it is, use:\n\n" + Yaml.of(record));
        }
    }
}
