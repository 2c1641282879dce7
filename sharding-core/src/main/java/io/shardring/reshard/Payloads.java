package io.shardring.reshard;

import io.shardring.placement.Layout;
import io.shardring.resp.Bytes;
import io.shardring.resp.Reply;
import io.shardring.ring.Lua;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds out which servers can restore which others' keys, by passing a small one between them. */
final class Payloads {
    private static final Lua DUMP = new Lua("probe-dump");
    private static final Lua RESTORE = new Lua("probe-restore");

    private Payloads() {}

    /** Each server tries each distinct payload once, so the cost does not grow with the number of pairs. */
    static void check(Collection<Server> servers, Layout from, Layout to, Findings findings) {
        Map<Bytes, List<String>> makers = new LinkedHashMap<>();
        for (Server server : servers) {
            Reply payload = server.call(DUMP.call(List.of()));
            if (payload.isError()) {
                findings.block(server + " cannot export keys (" + payload.text() + "). " + Findings.GRANTS);
            } else {
                makers.computeIfAbsent(payload.bytes(), ignored -> new ArrayList<>())
                        .add(server.name());
            }
        }
        makers.forEach((payload, sources) -> servers.forEach(server -> {
            Reply restored = server.call(RESTORE.call(List.of(), payload));
            if (!restored.isError()) {
                return;
            }
            String problem = server + " cannot restore keys from " + sources + " (" + restored.text() + ")";
            if (sources.stream().noneMatch(source -> from.mayPass(to, source, server.name()))) {
                findings.warn(problem + ", so this move cannot be reversed.");
            } else if (restored.text().contains("payload")) {
                findings.block(
                        problem + ". Run a version on it that is at least as new as theirs, and of the same make.");
            } else {
                findings.block(problem + ". " + Findings.GRANTS);
            }
        }));
    }
}
