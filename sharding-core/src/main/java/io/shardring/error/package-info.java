/** The failures that Shardring itself reports. Redis's own errors stay Lettuce's exceptions. */
@NullMarked
package io.shardring.error;

import org.jspecify.annotations.NullMarked;
