/** Protocols as text, for the catalog, the command and the compatibility check. */
@NullMarked
package dev.writ.internal.schema;

import org.jspecify.annotations.NullMarked;
