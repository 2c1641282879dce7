package io.shardring.sample.profiles;

import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** A profile as a client sent it, not yet checked. */
record ProfileForm(
        @Nullable String name,
        @Nullable String email,
        @Nullable String city) {
    private static final int MAX_LENGTH = 200;

    Profile toProfile() {
        if (name == null || name.isBlank()) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "A profile needs a \"name\".");
        }
        return new Profile(text("name", name), text("email", email), text("city", city));
    }

    private static String text(String field, @Nullable String value) {
        if (value == null) {
            return "";
        }
        if (value.codePointCount(0, value.length()) > MAX_LENGTH) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "\"" + field + "\" may have at most " + MAX_LENGTH + " characters.");
        }
        return value;
    }
}
