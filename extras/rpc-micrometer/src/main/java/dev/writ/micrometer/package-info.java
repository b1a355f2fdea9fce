/** Metrics and traces of calls, through Micrometer. */
@NullMarked
package dev.writ.micrometer;

import org.jspecify.annotations.NullMarked;
