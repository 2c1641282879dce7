/** The entry to Shardring for plain Lettuce: {@link io.shardring.Shardring}. */
@NullMarked
package io.shardring;

import org.jspecify.annotations.NullMarked;
