/**
 * The name-server daemon: serves the protocol from a replicated registry. Start at {@link
 * dev.writ.nameserver.NameServer}.
 */
@NullMarked
package dev.writ.nameserver;

import org.jspecify.annotations.NullMarked;
