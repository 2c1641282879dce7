/**
 * Which node a key belongs to. Pure functions, with no connection behind them. Only {@link
 * io.shardring.placement.CustomPlacement} is public API.
 */
@NullMarked
package io.shardring.placement;

import org.jspecify.annotations.NullMarked;
