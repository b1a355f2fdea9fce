/** The application's own Hadoop, if it has one, found by name. Not API. */
@NullMarked
package dev.writ.internal.hadoop;

import org.jspecify.annotations.NullMarked;
