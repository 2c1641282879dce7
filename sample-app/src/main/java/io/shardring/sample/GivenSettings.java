package io.shardring.sample;

import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Tells what the user has set, before the sample fills in the rest. */
final class GivenSettings {
    private GivenSettings() {}

    /** Whether the property has a value, or anything below it. */
    static boolean has(Environment environment, String property) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source.containsDescendantOf(ConfigurationPropertyName.of(property))
                    == ConfigurationPropertyState.PRESENT) {
                return true;
            }
        }
        return StringUtils.hasText(environment.getProperty(property));
    }
}
