/** The user-profile service. Only the growth and the load's report know that there is more than one Redis. */
@NullMarked
package io.shardring.sample.profiles;

import org.jspecify.annotations.NullMarked;
