/** The name server's client: binds, finds and follows the addresses of hierarchical names. */
@NullMarked
package dev.writ.names;

import org.jspecify.annotations.NullMarked;
