/** Threads, buffers and limits under both wires. Not API. */
@NullMarked
package dev.writ.internal.transport;

import org.jspecify.annotations.NullMarked;
