/** Serves implementations of plain interfaces. Start with {@link dev.writ.server.RpcServer}. */
@NullMarked
package dev.writ.server;

import org.jspecify.annotations.NullMarked;
