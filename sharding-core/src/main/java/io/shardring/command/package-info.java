/** The command table: what kind each command is, and where its keys are. Not public API. */
@NullMarked
package io.shardring.command;

import org.jspecify.annotations.NullMarked;
