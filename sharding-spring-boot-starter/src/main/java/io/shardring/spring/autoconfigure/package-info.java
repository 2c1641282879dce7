/** Turns {@code sharding.redis.*} into the application's connection factory, or says why it cannot. */
@NullMarked
package io.shardring.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
