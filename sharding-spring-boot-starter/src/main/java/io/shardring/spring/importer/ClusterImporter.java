package io.shardring.spring.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.placement.Spans;
import io.shardring.settings.NodeSettings;
import io.shardring.settings.PlacementSettings;
import io.shardring.settings.ShardringSettings;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the output of {@code CLUSTER NODES}, or a {@code nodes.conf}. */
public final class ClusterImporter {
    private static final Pattern ID = Pattern.compile("(?:txt:)?(\\p{XDigit}{40})");

    /** Redis 4 added the bus port, Redis 7.0 the host name, and Redis 7.2 the fields after it. */
    private static final Pattern ADDRESS = Pattern.compile(
            "\\[?(?<ip>[\\w.:%-]{0,255})]?:(?<port>\\d{1,5})(?:@\\d++)?(?:,(?<hostname>[\\w.-]*+)(?<more>,.*)?)?");

    private static final Pattern TLS_PORT = Pattern.compile(",tls-port=([1-9]\\d{0,4})");
    private static final int FIELDS_BEFORE_SLOTS = 8;

    private final Input input;
    private final Map<String, Member> members = new LinkedHashMap<>();

    /** The url is empty if the cluster does not know the address. */
    private record Member(String id, String url, boolean byHostname, List<String> flags, Spans slots) {
        boolean is(String flag) {
            return flags.contains(flag);
        }

        boolean hasSlots() {
            return !slots.list().isEmpty();
        }

        String shown() {
            return url.isEmpty() ? id : url;
        }
    }

    private ClusterImporter(Input input) {
        this.input = input;
    }

    /**
     * Gives a node for each primary that has slots.
     *
     * @throws BadInputException if a slot is moving, or has no working primary
     */
    public static Imported read(Input input) {
        ClusterImporter importer = new ClusterImporter(input);
        List<String> lines = input.tidyText().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            int number = i + 1;
            // redis-cli can print the whole reply as one quoted line.
            new String(RedisCliText.unquoted(lines.get(i).strip()), UTF_8)
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty() && !line.startsWith("#") && !line.startsWith("vars "))
                    .forEach(line -> importer.readLine(line, number));
        }
        return importer.result();
    }

    private void readLine(String line, int number) {
        List<String> fields = List.of(line.split("\\s+"));
        Matcher id = ID.matcher(fields.get(0));
        Matcher address = ADDRESS.matcher(fields.size() < FIELDS_BEFORE_SLOTS ? "" : fields.get(1));
        if (!id.matches() || !address.matches()) {
            throw input.refusal("Line " + number + " does not describe a node. Save the output of"
                    + " redis-cli CLUSTER NODES, with one node on each line.");
        }
        boolean byHostname =
                address.group("hostname") != null && !address.group("hostname").isEmpty();
        Member member = new Member(
                id.group(1),
                url(address.group(byHostname ? "hostname" : "ip"), address),
                byHostname,
                List.of(fields.get(2).toLowerCase(Locale.ROOT).split(",")),
                slots(fields.subList(FIELDS_BEFORE_SLOTS, fields.size()), number));
        Member earlier = members.putIfAbsent(member.id, member);
        if (earlier != null && !earlier.slots.equals(member.slots)) {
            throw input.refusal("Line " + number + " gives " + member.shown() + " other slots than an earlier line."
                    + " Wait until the cluster agrees, and save the listing again.");
        }
    }

    private static String url(String host, Matcher address) {
        if (host.isEmpty()) {
            return "";
        }
        String server = host.contains(":") ? "[" + host + "]:" : host + ":";
        Matcher tls = TLS_PORT.matcher(String.valueOf(address.group("more")));
        return address.group("port").equals("0") && tls.find()
                ? "rediss://" + server + tls.group(1)
                : server + address.group("port");
    }

    private Spans slots(List<String> fields, int number) {
        if (fields.stream().anyMatch(field -> field.startsWith("["))) {
            throw input.refusal("Line " + number + " has a slot that is migrating, so its keys can be on two servers."
                    + " Let that end, or run redis-cli --cluster fix, and save the listing again.");
        }
        try {
            return Spans.parse(String.join(",", fields));
        } catch (IllegalArgumentException e) {
            throw input.refusal("The slots on line " + number + " cannot be read. Save one node on each line.");
        }
    }

    private Imported result() {
        List<Member> owners = members.values().stream()
                .filter(Member::hasSlots)
                .sorted(Comparator.comparingLong(
                        member -> member.slots.list().get(0).first()))
                .toList();
        if (owners.isEmpty()) {
            throw input.refusal("It lists no node with slots. Save the output of redis-cli CLUSTER NODES.");
        }
        ShardringSettings.Builder settings = ShardringSettings.builder()
                .placement(PlacementSettings.of("slots").withHash("cluster"));
        for (int i = 0; i < owners.size(); i++) {
            Member owner = owners.get(i);
            if (owner.is("fail")) {
                throw input.refusal("The primary " + owner.shown() + " has failed, and still has slots."
                        + " Bring it back or promote its replica, and save the listing again.");
            } else if (owner.url.isEmpty()) {
                throw input.refusal(
                        "The primary " + owner.id + " has no address. Write its IP address before its port.");
            }
            settings.node(NodeSettings.of(owner.url).named("node" + (i + 1)).withSlots(owner.slots.toString()));
        }
        Notes notes = new Notes()
                .replicas(those(member -> member.is("slave")))
                .about(
                        those(member -> !member.hasSlots() && !member.is("slave")),
                        "Nodes with no slots, such as failed or joining ones, are left out: %s.")
                .about(those(member -> member.hasSlots() && member.is("fail?")), "These primaries did not answer: %s.")
                .about(
                        those(member -> member.hasSlots() && member.byHostname),
                        "These are the host names that the nodes announce, in place of their IP addresses: %s.")
                .add("Users, passwords and TLS are not listed. Set those that the nodes need below sharding.redis.")
                .add("A node lists only its own migrations. Check that none is open with redis-cli --cluster check.")
                .add("Restart each primary with cluster-enabled no before the application starts.");
        return new Imported(input.name(), settings, Map.of(), notes);
    }

    private List<String> those(Predicate<Member> test) {
        return members.values().stream().filter(test).map(Member::shown).toList();
    }
}
