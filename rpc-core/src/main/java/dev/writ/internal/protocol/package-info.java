/** An interface, read once into a description that both sides and both wires share. Not API. */
@NullMarked
package dev.writ.internal.protocol;

import org.jspecify.annotations.NullMarked;
