package io.shardring.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Generates commands from a seed, and predicts which of them a ring refuses. The prediction uses none of the product's
 * code. Replies depend only on the commands before them, so two servers that get the same ones must agree.
 */
public final class Workload {
    private static final String TYPES = "slhezxpg";
    private static final List<String> TAGS = List.of("{red}", "{green}", "{\u00ff\0}");
    private static final List<String> ODD_KEYS =
            List.of("", "red", "a{}b", "{{red}}", "x{red}y{green}", "WITHSCORES", "STORE");
    private static final Pattern TAG = Pattern.compile("[^{]*\\{([^}]+)}.*", Pattern.DOTALL);
    private static final Map<String, String> SCRIPTS = Map.of(
            "%move",
                    "redis.call('SET', KEYS[2], redis.call('GET', KEYS[1]) or '') return redis.call('SET', KEYS[1], ARGV[1])",
            "%count", "return {redis.call('EXISTS', unpack(KEYS)), redis.call('TYPE', KEYS[1]), false, {1, 'two'}}",
            "%pure", "return {ARGV[1], 3}",
            "%undeclared", "return redis.call('INCR', 'undeclared')");

    private final Random random;
    private final List<List<String>> templates;
    private final long start = System.currentTimeMillis();
    private final String refusedInMulti;
    private boolean watches = true;
    private boolean keepsScriptLoaded;
    private long streamId;

    /** Uses only the commands that a server of this major version has. */
    public Workload(long seed, int serverVersion) {
        this(seed, serverVersion, false);
    }

    /** A reactive caller cannot wait inside {@code MULTI} for a node to describe a command, so that is refused too. */
    public Workload(long seed, int serverVersion, boolean reactive) {
        refusedInMulti = reactive ? ".*[*?].*" : ".*[*].*";
        random = new Random(seed);
        templates = lines().stream()
                .filter(line -> line.get(0).chars().noneMatch(flag -> Character.digit(flag, 10) > serverVersion))
                .flatMap(line -> Collections.nCopies(line.get(0).contains("+") ? 4 : 1, line).stream())
                .toList();
    }

    private static List<List<String>> lines() {
        try (InputStream in = Workload.class.getResourceAsStream("workload.txt")) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(" ")))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Taking watches out afterwards would not do: their keys count towards a transaction's refusal. */
    public Workload withoutWatches() {
        watches = false;
        return this;
    }

    /** A ring can know a script sooner than one Redis would: from a later command in a pipeline, on other keys. */
    public Workload keepingScriptLoaded() {
        keepsScriptLoaded = true;
        return this;
    }

    /** At least this many more actions. They leave no key watched and no transaction open. */
    public List<Action> next(int count) {
        List<Action> actions = new ArrayList<>();
        while (actions.size() < count) {
            if (keepsScriptLoaded
                    && (actions.isEmpty()
                            || actions.get(actions.size() - 1).words().contains("FLUSH"))) {
                actions.add(Action.of("SCRIPT", "LOAD", SCRIPTS.get("%move")));
            }
            if (random.nextInt(20) == 0) {
                addTransaction(actions);
            } else {
                actions.add(damagedSometimes(new Draft(random.nextInt(3) == 0 ? pick(TAGS) : null).command()));
            }
        }
        return actions;
    }

    private void addTransaction(List<Action> actions) {
        String tag = pick(TAGS);
        Draft draft = new Draft(tag);
        if (random.nextBoolean() && watches) {
            actions.add(Action.of("WATCH", draft.key('k'), draft.key('s')));
            actions.add(random.nextBoolean() ? Action.of("APPEND", tag + "s0", "1") : new Draft(tag).command());
        }
        List<String> keys = new ArrayList<>(draft.keys);
        List<Action> members = new ArrayList<>();
        for (int left = random.nextInt(5); left > 0; left--) {
            Draft member = new Draft(random.nextInt(12) == 0 ? null : tag);
            members.add(member.command());
            keys.addAll(member.keys);
        }
        boolean refused = !shareATag(keys)
                || members.stream()
                        .anyMatch(member -> member.refused() || member.flags().matches(refusedInMulti));
        actions.add(new Action(List.of(!refused && random.nextInt(8) == 0 ? "DISCARD" : "EXEC"), members, "", refused));
        if (refused) {
            // The plain server skips the transaction, so its watch is still on.
            actions.add(Action.of("UNWATCH"));
        }
    }

    /** Drops, adds or spoils an argument. Commands that can be refused are spared: their keys would change. */
    private Action damagedSometimes(Action action) {
        if (random.nextInt(12) != 0
                || action.flags().matches(".*[!x=].*")
                || action.words().size() < 2) {
            return action;
        }
        List<String> words = new ArrayList<>(action.words());
        switch (random.nextInt(3)) {
            case 0 -> words.remove(words.size() - 1);
            case 1 -> words.add("junk");
            default -> words.set(1 + random.nextInt(words.size() - 1), "junk");
        }
        return new Action(words, List.of(), action.flags(), false);
    }

    /** Redis Cluster's rule. */
    public static String tagOf(String key) {
        Matcher tagged = TAG.matcher(key);
        return tagged.matches() ? tagged.group(1) : key;
    }

    private static boolean shareATag(List<String> keys) {
        return keys.stream().map(Workload::tagOf).distinct().count() <= 1;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String sha1(String script) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(script.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** One command being filled in. With a tag, all of its keys have that tag. */
    private final class Draft {
        private final String tag;
        private final List<String> keys = new ArrayList<>();

        Draft(String tag) {
            this.tag = tag;
        }

        Action command() {
            List<String> template = pick(templates);
            String flags = template.get(0);
            List<String> words = template.stream()
                    .skip(1)
                    .flatMap(choices -> Arrays.stream(
                            pick(List.of(choices.split("\\|", -1))).split(",")))
                    .filter(word -> !word.isEmpty())
                    .map(word -> word.matches("\\$.") ? key(word.charAt(1)) : value(word))
                    .toList();
            return new Action(
                    words, List.of(), flags, flags.contains("x") || (flags.contains("!") && !shareATag(keys)));
        }

        String key(char wanted) {
            char type =
                    wanted == 'k' || random.nextInt(25) == 0 ? TYPES.charAt(random.nextInt(TYPES.length())) : wanted;
            String key;
            if (tag != null || random.nextInt(4) == 0) {
                key = (tag != null ? tag : pick(TAGS)) + type + random.nextInt(2);
            } else if (random.nextInt(12) == 0) {
                key = pick(ODD_KEYS);
            } else {
                key = type + pick(List.of(":1", ":2", ":3", ":4", "\u00fe\r\n\0"));
            }
            keys.add(key);
            return key;
        }

        /** Expiries lie within 100 s of a whole 1000 s, so that {@link Differential} can round away the test's own time. */
        private String value(String word) {
            return switch (word) {
                case "%value" ->
                    pick(List.of(
                            "",
                            "7",
                            "-3",
                            "2.5",
                            "text",
                            "context",
                            "\0\u00ff\r\n",
                            "long".repeat(40),
                            "big".repeat(7000)));
                case "%member" -> pick(List.of("0", "1", "ann", "bob", "cy", "\u00c3\0"));
                case "%int" -> String.valueOf(random.nextInt(8) - 2);
                case "%score" -> pick(List.of("0", "1", "-2", "2.5", "0.1", "1e20", "inf"));
                case "%seconds" -> String.valueOf(10_000 * (1 + random.nextInt(9)));
                case "%time" ->
                    String.valueOf(start + 5_000_000 + 10_000_000L * random.nextInt(9) + random.nextInt(100_000));
                case "%id" -> ++streamId + "-0";
                case "%moveHash" -> sha1(SCRIPTS.get("%move"));
                case "%pattern" -> pattern();
                default -> SCRIPTS.getOrDefault(word, word);
            };
        }

        /** For the rule, a pattern is one more key. */
        private String pattern() {
            String pattern = (tag == null ? "" : tag) + "s*";
            keys.add(pattern);
            return pattern;
        }
    }
}
