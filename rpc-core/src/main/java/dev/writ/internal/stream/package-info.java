/** The two ends of a flow-controlled stream, the same on client and server. Not API. */
@NullMarked
package dev.writ.internal.stream;

import org.jspecify.annotations.NullMarked;
