/** Moves a busy Unix socket's bytes through shared memory, beneath TLS and SASL. */
@NullMarked
package dev.writ.internal.ring;

import org.jspecify.annotations.NullMarked;
