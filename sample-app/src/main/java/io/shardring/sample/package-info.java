/** Starts the sample and tells its user what to do next. */
@NullMarked
package io.shardring.sample;

import org.jspecify.annotations.NullMarked;
