/** Puts the router beneath Lettuce's command API. Only {@link io.shardring.lettuce.ConnectionTrait} is public API. */
@NullMarked
package io.shardring.lettuce;

import org.jspecify.annotations.NullMarked;
