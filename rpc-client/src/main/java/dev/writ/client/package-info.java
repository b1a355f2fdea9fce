/**
 * Calls servers through proxies of plain interfaces. Start with {@link dev.writ.client.RpcClient}.
 */
@NullMarked
package dev.writ.client;

import org.jspecify.annotations.NullMarked;
