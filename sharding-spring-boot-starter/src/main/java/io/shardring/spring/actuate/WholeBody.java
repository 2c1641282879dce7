package io.shardring.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.springframework.boot.json.JsonWriter;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * Hands the endpoint a write's whole body, as the text of its one parameter. Left to itself, Actuator rejects a body
 * that has a list or an object in it, drops misspelt fields, and logs parts of a body that it cannot parse.
 */
final class WholeBody {
    static final int MAX_BYTES = 200_000;

    private WholeBody() {}

    static byte[] wrap(byte[] body) {
        checkSize(body.length);
        return JsonWriter.standard()
                .writeToString(Map.of("body", new String(body, UTF_8)))
                .getBytes(UTF_8);
    }

    static void checkSize(int bytes) {
        if (bytes > MAX_BYTES) {
            throw new ResponseStatusException(
                    HttpStatus.CONTENT_TOO_LARGE, "The body may have at most " + MAX_BYTES + " bytes.");
        }
    }
}
