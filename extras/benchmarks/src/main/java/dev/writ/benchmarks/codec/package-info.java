/** JMH benchmarks of encoding, decoding and comparing, with no network. */
@NullMarked
package dev.writ.benchmarks.codec;

import org.jspecify.annotations.NullMarked;
