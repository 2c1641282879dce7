package io.shardring.spring.actuate;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.ETag;
import org.springframework.util.DigestUtils;
import org.springframework.util.MimeType;

/** The dashboard's files, from the jar. Each is read once. */
final class Assets {
    private static final Pattern PATH = Pattern.compile("/assets/([a-z0-9-]{1,64}\\.(js|css|svg))");
    private static final Map<String, MimeType> TYPES = Map.of(
            "js", MimeType.valueOf("text/javascript;charset=UTF-8"),
            "css", MimeType.valueOf("text/css;charset=UTF-8"),
            "svg", MimeType.valueOf("image/svg+xml"));

    /** Holds only files that exist, so requests cannot make it grow. */
    private static final Map<String, Asset> READ = new ConcurrentHashMap<>();

    private Assets() {}

    /** A file, and the tag that changes with its content. */
    static final class Asset {
        private final byte[] content;
        private final MimeType type;
        private final ETag tag;

        private Asset(byte[] content, MimeType type) {
            this.content = content;
            this.type = type;
            // A weak tag lets the server compress the file.
            tag = new ETag(DigestUtils.md5DigestAsHex(content), true);
        }

        byte[] content() {
            return content.clone();
        }

        MimeType type() {
            return type;
        }

        ETag tag() {
            return tag;
        }
    }

    /** The file at this path below the endpoint's root. */
    static Optional<Asset> at(String path) {
        Matcher file = PATH.matcher(path);
        if (!file.matches()) {
            return Optional.empty();
        }
        return Optional.ofNullable(READ.computeIfAbsent(
                file.group(1),
                name -> read(name)
                        .map(content -> new Asset(content, Objects.requireNonNull(TYPES.get(file.group(2)))))
                        .orElse(null)));
    }

    static Optional<byte[]> read(String name) {
        try (InputStream in = Assets.class.getResourceAsStream("/io/shardring/dashboard/" + name)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
