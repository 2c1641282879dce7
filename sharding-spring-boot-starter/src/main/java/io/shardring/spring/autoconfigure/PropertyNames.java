package io.shardring.spring.autoconfigure;

import java.util.List;
import java.util.Locale;
import java.util.stream.StreamSupport;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Lists the names that the user has set below a prefix, in every source that can be listed. */
final class PropertyNames {
    private PropertyNames() {}

    /**
     * One name from one source.
     *
     * @param path the elements below the prefix, as written, joined by dots
     * @param variable whether it is an environment variable, where an underscore stands for a dot or a dash
     */
    record Name(String path, boolean variable) {

        /** Whether Boot binds this name to the property with that path. All list indexes count as 0. */
        boolean means(String property) {
            return canonical(path).equals(canonical(property));
        }

        private String canonical(String text) {
            return text.replaceAll("\\.\\d+(?=\\.|$)", ".0")
                    .replaceAll(variable ? "[-_.]" : "[-_]", "")
                    .toLowerCase(Locale.ROOT);
        }

        /** Cut short where a stray or missing space in YAML can have made a password or a URL part of the name. */
        String printable() {
            return path.replaceFirst("(?is)(password|\\.redis).+", "$1...").replaceAll("\\.(\\d+)(?=\\.|$)", "[$1]");
        }
    }

    static List<Name> below(String prefix, Environment environment) {
        ConfigurationPropertyName root = ConfigurationPropertyName.of(prefix);
        return StreamSupport.stream(
                        ConfigurationPropertySources.get(environment).spliterator(), false)
                .filter(IterableConfigurationPropertySource.class::isInstance)
                .map(IterableConfigurationPropertySource.class::cast)
                .flatMap(source -> source.stream()
                        .filter(root::isAncestorOf)
                        .map(name -> new Name(
                                path(name, root.getNumberOfElements()),
                                source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource)))
                .toList();
    }

    private static String path(ConfigurationPropertyName name, int from) {
        StringBuilder path = new StringBuilder();
        for (int i = from; i < name.getNumberOfElements(); i++) {
            path.append(i > from ? "." : "").append(name.getElement(i, ConfigurationPropertyName.Form.ORIGINAL));
        }
        return path.toString();
    }
}
