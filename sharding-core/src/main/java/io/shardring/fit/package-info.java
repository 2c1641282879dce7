/** Finds the known placements that explain where keys were found. Pure functions. Not public API. */
@NullMarked
package io.shardring.fit;

import org.jspecify.annotations.NullMarked;
