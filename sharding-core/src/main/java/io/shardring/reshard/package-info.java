/**
 * Changes a ring's layout while it serves. {@link io.shardring.reshard.Resharding} and its requests and answers are
 * public API. The rest blocks, on the caller's thread or the coordinator's, and reaches the nodes through the event loop.
 */
@NullMarked
package io.shardring.reshard;

import org.jspecify.annotations.NullMarked;
