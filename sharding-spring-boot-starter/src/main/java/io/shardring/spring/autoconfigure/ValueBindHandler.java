package io.shardring.spring.autoconfigure;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionFailedException;
import org.springframework.core.convert.ConverterNotFoundException;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/**
 * Deals with values below {@code sharding.redis} that Boot cannot bind. It accepts a time or size in any case and
 * with spaces, and reports the rest without repeating a value. Other prefixes pass through.
 */
final class ValueBindHandler extends AbstractBindHandler {
    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of(ShardringProperties.PREFIX);
    private static final ConfigurationPropertyName EJECT_AFTER = ROOT.append("eject-after");

    ValueBindHandler(BindHandler parent) {
        super(parent);
    }

    @Override
    public @Nullable Object onFailure(
            ConfigurationPropertyName name, Bindable<?> target, BindContext context, Exception error) throws Exception {
        // A BindException is the failure of a nested property, which has been through here already.
        if (!ROOT.isAncestorOf(name) || error instanceof BindException) {
            return super.onFailure(name, target, context, error);
        }
        if (error instanceof UnboundConfigurationPropertiesException) {
            throw SetupException.invalid(
                    name, "The list has a gap.", "Number the entries from 0 with no gaps, all in one place.");
        }
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(target.getType().toClass());
        if (type.isRecord() && error instanceof ConverterNotFoundException) {
            // Boot 4.0 fails on a group with nothing below it, such as "ssl:". The name check rejects any other value.
            return null;
        }
        if ((type == Duration.class || type == DataSize.class)
                && error instanceof ConversionFailedException failed
                && failed.getValue() instanceof String text) {
            return convertTidied(name, text, type);
        }
        ConfigurationProperty property = context.getConfigurationProperty();
        if (property != null && ServiceLinks.hidesPort(property)) {
            return null;
        }
        throw unreadable(name, type);
    }

    private static @Nullable Object convertTidied(ConfigurationPropertyName name, String text, Class<?> type) {
        if (name.equals(EJECT_AFTER) && text.strip().equalsIgnoreCase("never")) {
            return null;
        }
        try {
            return ApplicationConversionService.getSharedInstance()
                    .convert(StringUtils.trimAllWhitespace(text).toUpperCase(Locale.ROOT), type);
        } catch (ConversionFailedException e) {
            throw unreadable(name, type);
        }
    }

    private static SetupException unreadable(ConfigurationPropertyName name, Class<?> type) {
        return SetupException.invalid(name, "The value cannot be used.", "Use " + expected(type) + ".");
    }

    private static String expected(Class<?> type) {
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(value -> value.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
                    .collect(Collectors.joining(" or "));
        }
        return switch (type.getSimpleName()) {
            case "Duration" -> "a whole number with a unit of time, such as 500ms or 5s";
            case "DataSize" -> "a whole number with a unit of size, such as 512KB or 64MB";
            case "Integer" -> "a whole number";
            case "Boolean" -> "true or false";
            default -> "text, in quotes if it is in YAML";
        };
    }
}
