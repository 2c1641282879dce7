package io.shardring;

/**
 * Where a key belongs.
 *
 * @param node the node's name
 * @param address the node's address, with no credentials
 * @param tag the part of the key that decides: its hash tag, or else all of it
 */
public record KeyLocation(String node, String address, String tag) {}
