package io.shardring.spring.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.shardring.ring.Yaml;
import io.shardring.settings.InvalidSettingsException;
import io.shardring.settings.ShardringSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.YamlPropertiesFactoryBean;
import org.springframework.core.io.ByteArrayResource;

/** Checked settings for another tool's fleet, and what did not carry over. */
public final class Imported {
    static final String PASSWORD_VARIABLE = "REDIS_PASSWORD";

    private final String yaml;
    private final @Nullable String password;
    private final List<String> notes;

    /** The {@code more} settings are those of the builder that are no part of the layout, as YAML writes them. */
    Imported(String source, ShardringSettings.Builder builder, Map<String, String> more, Notes notes) {
        ShardringSettings settings;
        try {
            settings = builder.build();
        } catch (InvalidSettingsException e) {
            throw new BadInputException(source + ": It gives settings that cannot work. " + e.getMessage());
        }
        password = settings.credentials().password();
        Map<String, String> shown = new LinkedHashMap<>(more);
        if (password != null) {
            shown.put("password", "${" + PASSWORD_VARIABLE + "}");
        }
        yaml = Yaml.of(settings, shown);
        this.notes = notes.list();
    }

    /** The settings to commit, with a placeholder for the password. */
    public String yaml() {
        return yaml;
    }

    /** The same settings by their full names, {@code sharding.redis.*}, <b>with</b> the password. */
    public Map<String, Object> properties() {
        YamlPropertiesFactoryBean flattener = new YamlPropertiesFactoryBean();
        flattener.setResources(new ByteArrayResource(yaml.getBytes(UTF_8)));
        Properties flat = requireNonNull(flattener.getObject());
        Map<String, Object> properties = new TreeMap<>();
        flat.forEach((name, value) -> properties.put(name.toString(), value.toString()));
        if (password != null) {
            properties.put("sharding.redis.password", password);
        }
        return properties;
    }

    /** What did not carry over, and what is left for the user to do. */
    public List<String> notes() {
        return notes;
    }
}
