/** Compares the starter with other ways to spread keys over Redis servers. docs/benchmarks.md has the method. */
@NullMarked
package io.shardring.benchmark;

import org.jspecify.annotations.NullMarked;
