/** The {@code writ demo} command. */
@NullMarked
package dev.writ.cli.demo;

import org.jspecify.annotations.NullMarked;
