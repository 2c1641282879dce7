package io.shardring.ring;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shardring.placement.CustomPlacement;
import io.shardring.placement.Layout;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import io.shardring.placement.Spans;
import io.shardring.settings.PlacementSettings;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A layout as part of a record. This is a storage format: the values of the scheme's settings, then the members, with
 * commas between them. Only members have a colon.
 */
final class LayoutFormat {
    private LayoutFormat() {}

    static String write(Layout layout) {
        return layout.scheme().settings().values().stream()
                        .map(LayoutFormat::escape)
                        .collect(Collectors.joining(",")) + "," + write(layout.members());
    }

    static String write(List<Layout.Member> members) {
        return members.stream().map(LayoutFormat::write).sorted().collect(Collectors.joining(","));
    }

    private static String write(Layout.Member member) {
        String plain = escape(member.name()) + ":" + member.weight();
        return member.equals(new Layout.Member(member.name(), member.weight()))
                ? plain
                : plain + ":" + member.index() + ":" + escape(member.label()) + ":"
                        + escape(member.spans().toString());
    }

    static Layout read(String text, List<CustomPlacement> customs) {
        List<String> words = items(text)
                .filter(item -> !item.contains(":"))
                .map(LayoutFormat::unescape)
                .toList();
        return new Layout(scheme(words, customs), members(text));
    }

    private static Scheme scheme(List<String> words, List<CustomPlacement> customs) {
        PlacementSettings settings = PlacementSettings.of(words.get(0));
        PlacementType type = PlacementType.valueOf(words.get(0).toUpperCase(Locale.ROOT));
        if (type == PlacementType.CUSTOM) {
            return Scheme.of(customs.stream()
                    .filter(custom -> custom.name().equals(words.get(1)))
                    .findFirst()
                    .orElseThrow(() -> new UnknownCustom(words.get(1))));
        }
        settings = switch (type) {
            case RING -> settings.withVirtualNodes(Integer.parseInt(words.get(2)));
            case TWEMPROXY -> settings.withDistribution(words.get(2));
            case JEDIS -> settings.withLabels(words.get(2));
            default -> settings;
        };
        Scheme scheme = (words.size() > 3 ? settings.withHashTag(words.get(3)) : settings)
                .withHash(words.get(1))
                .check(null, customs);
        if (!List.copyOf(scheme.settings().values()).equals(words)) {
            throw new IllegalArgumentException(words.toString());
        }
        return scheme;
    }

    static List<Layout.Member> members(String text) {
        return items(text)
                .filter(item -> item.contains(":"))
                .map(item -> item.split(":", -1))
                .map(fields -> fields.length == 2
                        ? new Layout.Member(unescape(fields[0]), Integer.parseInt(fields[1]))
                        : new Layout.Member(
                                unescape(fields[0]),
                                Integer.parseInt(fields[1]),
                                Integer.parseInt(fields[2]),
                                unescape(fields[3]),
                                Spans.parse(unescape(fields[4]))))
                .toList();
    }

    static Stream<String> items(String list) {
        return Stream.of(list.split(",")).filter(item -> !item.isEmpty());
    }

    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    static String unescape(String text) {
        return URLDecoder.decode(text, UTF_8);
    }

    /** The layout is that of a custom placement, whose name is the message, which this instance does not have. */
    static final class UnknownCustom extends RuntimeException {
        UnknownCustom(String name) {
            super(name);
        }
    }
}
