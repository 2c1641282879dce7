/** Runs servers on loopback, as child processes. */
@NullMarked
package io.shardring.sample.local;

import org.jspecify.annotations.NullMarked;
