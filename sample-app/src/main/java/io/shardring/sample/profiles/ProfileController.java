package io.shardring.sample.profiles;

import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping(path = "/users/{id}", produces = MediaType.APPLICATION_JSON_VALUE)
class ProfileController {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,64}");

    private final Profiles profiles;

    ProfileController(Profiles profiles) {
        this.profiles = profiles;
    }

    @GetMapping
    Profile find(@PathVariable String id) {
        return profiles.find(checked(id)).orElseThrow(() -> notFound(id));
    }

    @GetMapping("/summary")
    Summary summary(@PathVariable String id) {
        return profiles.summary(checked(id)).orElseThrow(() -> notFound(id));
    }

    @PutMapping
    Profile save(@PathVariable String id, @RequestBody ProfileForm form) {
        Profile profile = form.toProfile();
        profiles.save(checked(id), profile);
        return profile;
    }

    @DeleteMapping
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable String id) {
        if (!profiles.delete(checked(id))) {
            throw notFound(id);
        }
    }

    private static String checked(String id) {
        if (!ID.matcher(id).matches()) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "An id has 1 to 64 ASCII letters, digits, hyphens or underscores.");
        }
        return id;
    }

    private static ResponseStatusException notFound(String id) {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, "User " + id + " has no profile.");
    }
}
