/** Scans the nodes for keys that are not where the layout would look. It writes nothing. Not public API. */
@NullMarked
package io.shardring.verify;

import org.jspecify.annotations.NullMarked;
