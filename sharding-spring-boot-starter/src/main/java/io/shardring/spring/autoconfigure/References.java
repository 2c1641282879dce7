package io.shardring.spring.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;

/** Stops the start if a property, given by its full name, refers to something that does not exist. */
final class References {
    private References() {}

    /** Boot leaves a placeholder that it cannot resolve as text, which would then serve as the password. */
    static @Nullable String resolved(String property, @Nullable String value) {
        if (value != null && value.strip().matches("\\$\\{[\\w.-]+}")) {
            throw SetupException.invalid(
                    property,
                    "The value is a placeholder that was not resolved.",
                    "Set the variable or property that it names.");
        }
        return value;
    }

    static SslBundle bundle(String property, String name, ObjectProvider<SslBundles> bundles) {
        try {
            return bundles.getIfAvailable(DefaultSslBundleRegistry::new).getBundle(name);
        } catch (NoSuchSslBundleException e) {
            throw SetupException.invalid(
                    property,
                    "No SSL bundle is named \"" + name + "\".",
                    "Define it under spring.ssl.bundle, or correct the name.");
        }
    }
}
