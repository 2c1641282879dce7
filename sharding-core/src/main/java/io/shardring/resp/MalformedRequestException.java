package io.shardring.resp;

/** A client's bytes are not a request, or it is too large. Nothing after it can be read. */
public final class MalformedRequestException extends RuntimeException {
    MalformedRequestException(String problem) {
        super("Protocol error: " + problem, null, false, false);
    }
}
