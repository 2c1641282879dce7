/** Requests and replies as the bytes of the Redis protocol. Not public API. */
@NullMarked
package io.shardring.resp;

import org.jspecify.annotations.NullMarked;
