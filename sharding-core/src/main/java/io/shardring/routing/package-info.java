/**
 * Takes a caller's request to the right nodes and brings back one Redis's answer, or refuses it. Not public API.
 *
 * <p>A {@link io.shardring.routing.Session} checks a request on the caller's thread. From there on, everything happens
 * on the ring's event loop.
 */
@NullMarked
package io.shardring.routing;

import org.jspecify.annotations.NullMarked;
