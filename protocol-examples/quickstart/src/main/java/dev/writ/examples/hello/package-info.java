/** The README's program: one protocol, served and called. */
@NullMarked
package dev.writ.examples.hello;

import org.jspecify.annotations.NullMarked;
