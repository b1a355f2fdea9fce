/** What a wire does for clients and servers: it turns calls into bytes and back. Not API. */
@NullMarked
package dev.writ.internal.wire;

import org.jspecify.annotations.NullMarked;
