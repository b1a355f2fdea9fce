/** Writ beside other RPC frameworks: the matrix, the JVMs that run it, and the report. */
@NullMarked
package dev.writ.benchmarks.rpc;

import org.jspecify.annotations.NullMarked;
