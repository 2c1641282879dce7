/** The command line: {@code import}, {@code compare} and {@code verify}. It starts no application and no ring. */
@NullMarked
package io.shardring.spring.cli;

import org.jspecify.annotations.NullMarked;
