/** What is sent and how it is driven, the same for every framework. */
@NullMarked
package dev.writ.benchmarks.rpc.load;

import org.jspecify.annotations.NullMarked;
