/** What clients and servers share: annotations, errors, the call context and interceptors. */
@NullMarked
package dev.writ.rpc;

import org.jspecify.annotations.NullMarked;
