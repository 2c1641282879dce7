/**
 * Connections to the nodes. Not public API.
 *
 * <p>All of a ring's connections share one event loop. Unless a method says otherwise, it is called on that loop, and
 * its futures complete there.
 */
@NullMarked
package io.shardring.node;

import org.jspecify.annotations.NullMarked;
