/** Writables, their comparators, buffers and codecs. Useful alone: nothing here needs RPC. */
@NullMarked
package dev.writ.io;

import org.jspecify.annotations.NullMarked;
