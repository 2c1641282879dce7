/** Puts the router beneath Lettuce's command API.  */
@NullMarked
package io.shardring.lettuce;

import org.jspecify.annotations.NullMarked;
