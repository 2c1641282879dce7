package io.shardring.spring.importer;

import io.shardring.placement.Spans;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ShardringSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads Codis 3's JSON, as codis-admin and the dashboard give it. Slots come in two shapes: the proxy's, which has the
 * primary's address, and the dashboard's, which has only a group's number and so needs the groups too.
 */
public final class CodisImporter {
    private static final int SLOTS = 1024;
    private static final Pattern JSON_START = Pattern.compile("(?m)(?:^|\\G)[ \t]*+(?=(?:\\[\\s*+)?\\{\\s*+\")");
    private static final List<String> WRAPPERS = List.of("stats", "slots", "group", "models");
    private static final Set<String> OFFLINE_SLOT_FIELDS =
            Set.of("id", "locked", "forward_method", "backend_addr_group_id");

    private final String source;
    private final Map<Integer, Integer> groupOfSlot = new TreeMap<>();
    private final Map<Integer, String> primaries = new TreeMap<>();
    private final List<Spans.Span> moving = new ArrayList<>();
    private final Set<String> replicas = new TreeSet<>();
    private final Set<String> sentinels = new TreeSet<>();
    private final Set<String> outOfSync = new TreeSet<>();

    private CodisImporter(String source) {
        this.source = source;
    }

    /**
     * Reads listings of one product, in any order.
     *
     * @throws BadInputException if they are incomplete or disagree, or a slot is offline or moving
     */
    public static Imported read(List<Input> inputs) {
        CodisImporter importer =
                new CodisImporter(inputs.stream().map(Input::name).collect(Collectors.joining(", ")));
        inputs.forEach(importer::readDocuments);
        return importer.result();
    }

    /** A saved terminal session has several documents, with other text between them. */
    private void readDocuments(Input input) {
        String text = input.tidyText().replace('\t', ' ');
        Matcher start = JSON_START.matcher(text);
        int from = 0;
        long line = 0;
        while (start.find(from)) {
            line += lineEnds(text, from, start.end());
            from = endOfJson(input, text, start.end());
            collect(Tree.parse(input, text.substring(start.end(), from), "JSON", line));
            line += lineEnds(text, start.end(), from);
        }
        if (from == 0) {
            throw input.refusal("It has no JSON listing. Save the output of codis-admin --dashboard=HOST:PORT stats.");
        }
    }

    private static long lineEnds(String text, int from, int to) {
        return text.substring(from, to).chars().filter(each -> each == '\n').count();
    }

    private static int endOfJson(Input input, String text, int start) {
        boolean inString = false;
        int depth = 0;
        int at = start;
        while (at < text.length()) {
            char character = text.charAt(at);
            at += inString && character == '\\' ? 2 : 1;
            if (character == '"') {
                inString = !inString;
            } else if (!inString && (character == '[' || character == '{')) {
                depth++;
            } else if (!inString && (character == ']' || character == '}') && --depth == 0) {
                return at;
            }
        }
        throw input.refusal("The JSON is cut short. Save the whole listing.");
    }

    private void collect(Tree tree) {
        if (tree.has("id") && tree.has("product_name") && (tree.has("state") || tree.has("servers"))) {
            throw refusal("This is Codis 2's format. Convert its dump with Codis 3's codis-admin --config-convert.");
        } else if (tree.has("id") && tree.has("servers")) {
            group(tree);
        } else if (tree.has("id") && tree.has("group_id")) {
            slot(tree, tree.get("group_id").number(), tree.get("action").has("state"));
        } else if (tree.has("backend_addr")
                || (tree.has("id")
                        && OFFLINE_SLOT_FIELDS.containsAll(tree.fields().keySet()))) {
            proxySlot(tree);
        } else {
            tree.items().forEach(this::collect);
            WRAPPERS.stream().filter(tree::has).map(tree::get).forEach(this::collect);
            Tree watched = tree.get("sentinels");
            watched.get("model").get("servers").items().forEach(each -> sentinels.add(each.text()));
            // After a failover, the Sentinels know the primary before the group does.
            watched.get("masters").fields().forEach((id, address) -> primary(new Tree(id).number(), address.text()));
        }
    }

    private void group(Tree group) {
        int id = group.get("id").number();
        if (group.get("promoting").has("state")) {
            throw refusal("Group " + id + " is promoting a replica. Wait for that to end, and save the listing again.");
        }
        List<String> servers = group.get("servers").items().stream()
                .map(each -> each.get("server").text())
                .toList();
        servers.stream().findFirst().ifPresent(address -> primary(id, address));
        servers.stream().skip(1).forEach(replicas::add);
        if (group.get("out_of_sync").text().equals("true")) {
            outOfSync.add(name(id));
        }
    }

    private void proxySlot(Tree slot) {
        String address = slot.get("backend_addr").text();
        int group = address.isEmpty() ? 0 : slot.get("backend_addr_group_id").number();
        slot(slot, group, slot.has("migrate_from") || slot.get("locked").text().equals("true"));
        if (group > 0) {
            primary(group, address);
        }
        slot.get("replica_groups").items().stream()
                .flatMap(each -> each.items().stream())
                .map(Tree::text)
                .filter(replica -> !replica.equals(address))
                .forEach(replicas::add);
    }

    private void slot(Tree slot, int group, boolean moves) {
        int id = slot.get("id").number();
        if (id < 0 || id >= SLOTS) {
            throw refusal(
                    "A slot's id is not from 0 to 1023. A Codis that was built with more slots is not supported.");
        } else if (group < 0) {
            throw refusal("Slot " + id + " has no group's number. Import the output of codis-admin's stats instead.");
        }
        if (moves) {
            moving.add(new Spans.Span(id, id));
        } else if (groupOfSlot.computeIfAbsent(id, unused -> group) != group) {
            throw disagreement("the group of slot " + id);
        }
    }

    private void primary(int group, String address) {
        if (!primaries.computeIfAbsent(group, unused -> address).equals(address)) {
            throw disagreement("the primary of group " + group);
        }
    }

    private Imported result() {
        if (!moving.isEmpty()) {
            throw refusal("The slots " + new Spans(moving) + " are moving or about to, so their keys can be on two"
                    + " servers. Let the migration end, and save the listing again.");
        } else if (groupOfSlot.isEmpty()) {
            throw refusal("No slots are listed. Add the output of codis-admin --dashboard=HOST:PORT --slots-status.");
        }
        Map<Integer, List<Spans.Span>> slots = new TreeMap<>();
        groupOfSlot.forEach((slot, group) ->
                slots.computeIfAbsent(group, unused -> new ArrayList<>()).add(new Spans.Span(slot, slot)));
        if (slots.containsKey(0)) {
            throw refusal(
                    "The slots " + new Spans(slots.get(0)) + " are offline. Assign each to a group with a server.");
        }
        ShardringSettings.Builder settings = ShardringSettings.builder()
                .placement(PlacementSettings.of("slots").withHash("codis"));
        slots.forEach((group, spans) -> {
            String address = primaries.get(group);
            if (address == null) {
                throw refusal("No server is listed for group " + group
                        + ". Add the output of codis-admin --dashboard=HOST:PORT --list-group.");
            }
            settings.node(NodeSettings.of(address).named(name(group)).withSlots(new Spans(spans).toString()));
        });
        List<String> idle = primaries.keySet().stream()
                .filter(group -> !slots.containsKey(group))
                .map(CodisImporter::name)
                .toList();
        Notes notes = new Notes()
                .about(idle, "Groups with no slots are left out: %s.")
                .about(outOfSync, "Codis marks these as out of sync, so check that each url is the primary: %s.")
                .replicas(replicas)
                .about(
                        sentinels,
                        "Sentinels do not carry over: %s. To follow their promotions, change each url to a"
                                + " redis-sentinel:// address that ends in #PRODUCT-GROUP.")
                .add("Codis does not list product_auth. If it is set, add it as sharding.redis.password.")
                .add("The ring uses database 0. For another, set sharding.redis.database.")
                .add("The proxies' and the dashboard's settings do not carry over.")
                .add(
                        "codis-server is older than Redis 6.2, which a node needs. Replace each with a replica that runs it.");
        return new Imported(source, settings, Map.of(), notes);
    }

    private static String name(int group) {
        return "group-" + group;
    }

    private BadInputException disagreement(String subject) {
        return refusal("The listings disagree about " + subject + ". Save them again, while nothing changes.");
    }

    private BadInputException refusal(String problem) {
        return new BadInputException(source + ": " + problem);
    }
}
