/** Replicates the registry with Apache Ratis. */
@NullMarked
package dev.writ.nameserver.raft;

import org.jspecify.annotations.NullMarked;
