/** What client and server both do for a call, whatever the wire. Not API. */
@NullMarked
package dev.writ.internal.call;

import org.jspecify.annotations.NullMarked;
