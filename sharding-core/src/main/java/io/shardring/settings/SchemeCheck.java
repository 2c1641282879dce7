package io.shardring.settings;

import io.shardring.placement.CustomPlacement;
import io.shardring.placement.KeyHash;
import io.shardring.placement.PlacementType;
import io.shardring.placement.Scheme;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a placement as it was written into a scheme. A setting that its type would ignore is an error. */
record SchemeCheck(PlacementSettings written, List<CustomPlacement> customs) {
    Scheme run(@Nullable Scheme current) {
        PlacementType type = choose(
                "type",
                written.type(),
                List.of(PlacementType.values()),
                PlacementType::text,
                current != null ? current.type() : customs.isEmpty() ? PlacementType.RING : PlacementType.CUSTOM);
        only(type == PlacementType.RING, type, "virtual-nodes", written.virtualNodes());
        only(type == PlacementType.TWEMPROXY, type, "distribution", written.distribution());
        only(type == PlacementType.JEDIS, type, "labels", written.labels());
        only(type.isLabelled(), type, "hash-tag", written.hashTag());
        only(type == PlacementType.CUSTOM, type, "name", written.name());
        only(type != PlacementType.CUSTOM, type, "hash", written.hash());
        Scheme base = current != null && current.type() == type ? current : defaults(type);
        if (type == PlacementType.CUSTOM) {
            return custom(base);
        }
        boolean jedis = type == PlacementType.JEDIS;
        return new Scheme(
                type,
                choose(
                        "hash",
                        written.hash(),
                        type.hashes().stream().map(KeyHash::text).toList(),
                        text -> text,
                        base.hash()),
                written.virtualNodes() == null
                        ? base.virtualNodes()
                        : (int) Checks.atLeast("placement.virtual-nodes", written.virtualNodes(), 1),
                choose(
                        jedis ? "labels" : "distribution",
                        jedis ? written.labels() : written.distribution(),
                        type.variants(),
                        text -> text,
                        base.variant()),
                hashTag(jedis, base.hashTag()),
                null);
    }

    private static Scheme defaults(PlacementType type) {
        return new Scheme(
                type,
                type.hashes().stream().map(KeyHash::text).findFirst().orElse(""),
                type == PlacementType.RING ? Scheme.DEFAULT_VIRTUAL_NODES : 0,
                type.variants().stream().findFirst().orElse(""),
                "",
                null);
    }

    private Scheme custom(Scheme base) {
        List<String> names = customs.stream().map(CustomPlacement::name).toList();
        if (names.isEmpty()
                || names.stream().anyMatch(String::isBlank)
                || Set.copyOf(names).size() < names.size()) {
            throw new InvalidSettingsException(
                    "placement.type",
                    "The custom placements are named " + names + ".",
                    "Declare a CustomPlacement bean, and give each a name of its own.");
        }
        String wanted = isSet(written.name()) ? String.valueOf(written.name()).strip() : base.hash();
        CustomPlacement custom = customs.stream()
                .filter(each -> each.name().equals(wanted) || (wanted.isEmpty() && customs.size() == 1))
                .findFirst()
                .orElseThrow(() -> new InvalidSettingsException(
                        "placement.name",
                        "It must say which custom placement to use.",
                        "Use one of " + String.join(", ", names) + "."));
        return Scheme.of(custom);
    }

    private String hashTag(boolean jedis, String otherwise) {
        String given = written.hashTag();
        if (given == null) {
            return otherwise;
        }
        String tag = given.length() == 2 ? given : given.strip();
        if (tag.equalsIgnoreCase("none")) {
            return "";
        }
        if (jedis ? !tag.equals("{}") : !tag.matches("[ -~]{2}")) {
            throw new InvalidSettingsException(
                    "placement.hash-tag",
                    jedis
                            ? "Only Jedis's own pattern is known, which is written \"{}\"."
                            : "It must be two ASCII characters.",
                    "In YAML, put it in quotes, as in hash-tag: \"{}\". For no tag, remove it.");
        }
        return tag;
    }

    private static boolean isSet(@Nullable Object value) {
        return value != null && !value.toString().isBlank();
    }

    private static void only(boolean applies, PlacementType type, String setting, @Nullable Object value) {
        if (!applies && isSet(value)) {
            throw new InvalidSettingsException(
                    "placement." + setting,
                    "The placement type " + type.text() + " has no such setting.",
                    "Remove it, or correct placement.type.");
        }
    }

    private static <T> T choose(
            String setting, @Nullable String given, List<T> choices, Function<T, String> text, T otherwise) {
        if (given == null || given.isBlank()) {
            return otherwise;
        }
        return choices.stream()
                .filter(choice -> loose(text.apply(choice)).equals(loose(given)))
                .findFirst()
                .orElseThrow(() -> new InvalidSettingsException(
                        "placement." + setting,
                        "The value cannot be used.",
                        "Use " + choices.stream().map(text).collect(Collectors.joining(" or ")) + "."
                                + (setting.equals("hash") ? " Other hashes need another placement.type." : "")));
    }

    private static String loose(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[-_\\s]", "");
    }
}
