/** A key of two strings, written by hand and derived from a record. */
@NullMarked
package dev.writ.examples.pairs;

import org.jspecify.annotations.NullMarked;
