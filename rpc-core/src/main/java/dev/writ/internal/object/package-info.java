/** ObjectWritable's format, for that class and for Hadoop's wire. Not API. */
@NullMarked
package dev.writ.internal.object;

import org.jspecify.annotations.NullMarked;
