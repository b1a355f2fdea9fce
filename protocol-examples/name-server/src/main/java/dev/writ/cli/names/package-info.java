/** The {@code writ names} commands. */
@NullMarked
package dev.writ.cli.names;

import org.jspecify.annotations.NullMarked;
