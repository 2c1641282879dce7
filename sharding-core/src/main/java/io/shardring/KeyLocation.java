package io.shardring;

import org.jspecify.annotations.Nullable;

/**
 * Where a key belongs.
 *
 * @param node the node's name
 * @param address the node's address, with no credentials
 * @param tag the part of the key that decides: its hash tag, or else all of it
 * @param position from 0 to 1, if all hashes, slots or ids are laid out in a line
 * @param slot null unless the placement has slots
 */
public record KeyLocation(
        String node,
        String address,
        String tag,
        double position,
        @Nullable Integer slot) {}
