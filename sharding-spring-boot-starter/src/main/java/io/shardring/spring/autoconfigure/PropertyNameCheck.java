package io.shardring.spring.autoconfigure;

import static io.shardring.spring.autoconfigure.ShardringProperties.PREFIX;

import io.shardring.spring.autoconfigure.PropertyNames.Name;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.env.Environment;

/**
 * Stops the start at a name below {@code sharding.redis} that is no setting. Boot's own check would not do: it skips
 * environment variables, and rejects a list of nodes that another source has overridden.
 */
final class PropertyNameCheck implements BeanFactoryPostProcessor {
    private static final String NODE = "nodes.0";
    private static final String LOST_NODE = "reshard.lost.0";
    private static final List<String> RING_SETTINGS =
            paths(ShardringProperties.class).toList();
    private static final List<String> NODE_SETTINGS =
            paths(ShardringProperties.Node.class).toList();

    private final Environment environment;

    PropertyNameCheck(Environment environment) {
        this.environment = environment;
    }

    private static Stream<String> paths(Class<?> type) {
        return Arrays.stream(type.getRecordComponents()).flatMap(PropertyNameCheck::paths);
    }

    private static Stream<String> paths(RecordComponent component) {
        String name = DataObjectPropertyName.toDashedForm(component.getName());
        return component.getType().isRecord()
                ? paths(component.getType()).map(child -> name + "." + child)
                : Stream.of(name);
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (OnRingCondition.isSwitchedOff(environment)) {
            return;
        }
        for (Name name : PropertyNames.below(PREFIX, environment)) {
            if (!isKnown(name)) {
                throw unknown(name);
            }
        }
    }

    private boolean isKnown(Name name) {
        return RING_SETTINGS.stream().anyMatch(name::means)
                || name.means(NODE)
                || name.means(LOST_NODE)
                || name.means(NODE + ".range.0")
                || name.means(NODE + ".slots.0")
                || NODE_SETTINGS.stream().anyMatch(setting -> name.means(NODE + "." + setting))
                || isEmptyGroup(name)
                || ServiceLinks.mayBeOne(name);
    }

    /** YAML gives "ssl:" with nothing below it as an empty value. */
    private boolean isEmptyGroup(Name name) {
        return RING_SETTINGS.stream().anyMatch(setting -> setting.startsWith(name.path() + "."))
                && environment.getProperty(PREFIX + "." + name.path(), "").isBlank();
    }

    private static SetupException unknown(Name name) {
        String property = name.variable()
                ? (PREFIX + "." + name.path()).replace('.', '_').toUpperCase(Locale.ROOT)
                : PREFIX + "." + name.printable();
        String known = name.path().toLowerCase(Locale.ROOT).startsWith("nodes.")
                ? "The nodes are a list, and each is an address or has these settings: "
                        + String.join(", ", NODE_SETTINGS)
                : "These settings exist: " + String.join(", ", RING_SETTINGS);
        return SetupException.invalid(property, "There is no such setting.", "Correct or remove it. " + known + ".");
    }
}
