/** The handshake that stands before both wires: TLS, then SASL, then the rules. Not API. */
@NullMarked
package dev.writ.internal.security;

import org.jspecify.annotations.NullMarked;
