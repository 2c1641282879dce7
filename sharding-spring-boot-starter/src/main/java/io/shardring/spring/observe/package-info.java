/** The ring's meters and spans, through Micrometer. */
@NullMarked
package io.shardring.spring.observe;

import org.jspecify.annotations.NullMarked;
