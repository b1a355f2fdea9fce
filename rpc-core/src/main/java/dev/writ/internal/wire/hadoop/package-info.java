/** Hadoop's wire: hrpc version 9 with ObjectWritable frames. Not API. */
@NullMarked
package dev.writ.internal.wire.hadoop;

import org.jspecify.annotations.NullMarked;
