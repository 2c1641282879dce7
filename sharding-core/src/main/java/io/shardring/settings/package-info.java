/** What a user configures, checked once and then immutable. */
@NullMarked
package io.shardring.settings;

import org.jspecify.annotations.NullMarked;
