package io.shardring.spring.importer;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.DuplicateKeyException;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** A part of a YAML or JSON document. Whatever is missing, or of another kind than is asked for, reads as empty. */
record Tree(@Nullable Object value) {

    /** Every scalar stays text, so that a password such as 007 or a name such as "no" is not rewritten. */
    static Tree parse(Input input, String text, String format, long linesBefore) {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        options.setCodePointLimit(Input.MAX_CHARACTERS);
        Resolver textOnly = new Resolver() {
            @Override
            protected void addImplicitResolvers() {}
        };
        DumperOptions unused = new DumperOptions();
        try {
            return new Tree(new Yaml(new SafeConstructor(options), new Representer(unused), unused, options, textOnly)
                    .load(text));
        } catch (MarkedYAMLException e) {
            // The parser's own message quotes the line, which can hold a password.
            throw input.refusal("Line " + (linesBefore + e.getProblemMark().getLine() + 1)
                    + (e instanceof DuplicateKeyException
                            ? " repeats a name. Keep one of the two."
                            : ", or the one before it, is not valid " + format + "."));
        } catch (YAMLException | IllegalArgumentException | ClassCastException e) {
            throw input.refusal("It is not plain " + format + ".");
        }
    }

    Tree get(String name) {
        return new Tree(value instanceof Map<?, ?> map ? map.get(name) : null);
    }

    boolean has(String name) {
        return get(name).value != null;
    }

    Map<String, Tree> fields() {
        Map<String, Tree> fields = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((name, field) -> fields.put(new Tree(name).text(), new Tree(field)));
        }
        return fields;
    }

    List<Tree> items() {
        return value instanceof List<?> list ? list.stream().map(Tree::new).toList() : List.of();
    }

    String text() {
        return value instanceof String text ? text : "";
    }

    /** A whole number, or -1. */
    int number() {
        return text().matches("\\d{1,9}") ? Integer.parseInt(text()) : -1;
    }
}
