package dev.writ.benchmarks.codec;

import java.io.IOException;

/** One way to encode a value into a reused buffer and decode it again. Owned by one thread. */
interface Format {
  /** Takes and gives a {@link Trip} or a {@link Trip.Batch}. */
  Object roundTrip(Object value) throws IOException;
}
