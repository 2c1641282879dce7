/** The user-profile service. Only the report of the bulk load knows that there is more than one Redis. */
@NullMarked
package io.shardring.sample.profiles;

import org.jspecify.annotations.NullMarked;
