package io.shardring.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.shardring.command.Command;
import io.shardring.command.Kind;
import io.shardring.node.Node;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.resp.Request;
import io.shardring.ring.Ring;
import io.shardring.ring.Topology;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Makes the nodes' script caches act as one: a script that ran on one node can be called by its hash on any other. It
 * remembers the most recently used scripts, and loads one on a node just before its first call there.
 */
final class Scripts implements Ring.Listener {
    private static final int MAX_BYTES = 4 << 20;
    private static final int ENTRY_BYTES = 256;

    /** A call to Redis, unless it plainly names a command that touches no key. */
    private static final Pattern MAY_TOUCH_KEYS = Pattern.compile(
            "(?i)\\b(?:redis|server)\\b(?!\\s*\\.\\s*(?:(?!p?call\\b)\\w+|p?call\\s*\\(\\s*(['\"])(?:time|publish|spublish|ping|echo)\\1\\s*[,)]))");

    private final Rules rules;
    private final Map<String, Script> byHash = new LinkedHashMap<>(16, 0.75f, true);
    private final MessageDigest sha1 = DigestUtils.getSha1Digest();
    private int bytes;

    record Script(Bytes source, Set<Node> loadedOn) {}

    Scripts(Rules rules) {
        this.rules = rules;
    }

    /** Readies the node for the scripts in a command that is about to be sent to it. Throws if it must not be sent. */
    void prepare(Command command, Node node) {
        if (command.kind() == Kind.TRANSACTION) {
            command.members().forEach(member -> prepare(member, node));
        }
        Request request = command.request();
        if (command.kind() != Kind.SCRIPT || request.size() < 3) {
            return;
        }
        if (command.name().startsWith("EVALSHA")) {
            Script script = loadIfKnown(request.word(1), node);
            if (script == null && request.count(2) == 0) {
                // Clients answer this error with the source, which can then be checked.
                Reply.error("NOSCRIPT No matching script. Please use EVAL.").orThrow();
            }
            checkKeyless(command, script == null ? null : script.source);
        } else {
            checkKeyless(command, null);
            if (command.name().startsWith("EVAL")) {
                remember(request.argument(1), List.of(node));
            }
        }
    }

    /**
     * Refuses a script with no keys, unless its source shows that it reads and writes none. For any thread.
     *
     * @param knownSource the source of a script that is called by its hash
     */
    void checkKeyless(Command command, @Nullable Bytes knownSource) {
        if (command.request().count(2) != 0) {
            return;
        }
        boolean hasSource = command.name().equals("EVAL") || command.name().equals("EVAL_RO");
        Bytes source = hasSource ? command.request().argument(1) : knownSource;
        if (source == null || MAY_TOUCH_KEYS.matcher(source.text()).find()) {
            rules.needsOneNode(command.name() + " declares no keys, so nothing says which node has its data."
                    + " Pass the keys that it uses as KEYS, with one hash tag.");
        }
    }

    /** Sends the script with this hash to a node that has not had it. */
    @Nullable
    Script loadIfKnown(String hash, Node node) {
        Script script = byHash.get(hash);
        if (script != null && script.loadedOn.add(node)) {
            node.line().call(Request.of("SCRIPT", "LOAD", script.source));
        }
        return script;
    }

    void remember(Bytes source, List<Node> loadedOn) {
        sha1.update(source.buffer());
        String hash = HexFormat.of().withUpperCase().formatHex(sha1.digest());
        Script script = byHash.get(hash);
        if (script == null) {
            script = new Script(source.detached(), new HashSet<>());
            byHash.put(hash, script);
            bytes += source.length() + ENTRY_BYTES;
        }
        script.loadedOn.addAll(loadedOn);
        for (Iterator<Script> oldest = byHash.values().iterator(); bytes > MAX_BYTES; oldest.remove()) {
            bytes -= oldest.next().source.length() + ENTRY_BYTES;
        }
    }

    /** A node with a new connection may have restarted, and lost its scripts. */
    @Override
    public void connected(Node node) {
        byHash.values().forEach(script -> script.loadedOn.remove(node));
    }

    @Override
    public CompletableFuture<?> adopted(Topology topology) {
        Set<Node> nodes = Set.copyOf(topology.nodes());
        byHash.values().forEach(script -> script.loadedOn.retainAll(nodes));
        return completedFuture(true);
    }

    void forgetAll() {
        byHash.clear();
        bytes = 0;
    }
}
