package io.shardring.settings;

import org.jspecify.annotations.Nullable;

/** A user and password for a server. Either may be absent. */
public record Credentials(
        @Nullable String username, @Nullable String password) {

    static final Credentials NONE = new Credentials(null, null);

    /** Treats empty text as absent, as an unset environment variable gives it. */
    static Credentials of(@Nullable String username, @Nullable String password) {
        return new Credentials(
                username == null || username.isBlank() ? null : username.strip(),
                password == null || password.isEmpty() ? null : password);
    }

    /** Fills in what is absent here from the fallback. */
    Credentials or(Credentials fallback) {
        return new Credentials(
                username != null ? username : fallback.username, password != null ? password : fallback.password);
    }

    @Override
    public String toString() {
        return "Credentials[username=" + username + "]";
    }
}
