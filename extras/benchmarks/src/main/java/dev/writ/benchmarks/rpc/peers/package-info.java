/** The frameworks under test, each set up as its experts would. */
@NullMarked
package dev.writ.benchmarks.rpc.peers;

import org.jspecify.annotations.NullMarked;
