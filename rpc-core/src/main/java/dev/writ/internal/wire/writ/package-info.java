/** The native wire, as docs/native-wire.md specifies it. Not API. */
@NullMarked
package dev.writ.internal.wire.writ;

import org.jspecify.annotations.NullMarked;
