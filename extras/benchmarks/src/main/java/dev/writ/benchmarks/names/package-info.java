/** The name server beside ZooKeeper, and at its stated scale. */
@NullMarked
package dev.writ.benchmarks.names;

import org.jspecify.annotations.NullMarked;
