package dev.writ.benchmarks.codec;

import dev.writ.io.DataOutputBuffer;
import dev.writ.io.RawComparator;
import java.io.DataOutput;
import java.io.IOException;

/** Written keys as in a sort buffer: end to end in one array, with a range for each in another. */
final class Keys {
  interface Writer {
    void writeNext(DataOutput out) throws IOException;
  }

  private final byte[] bytes;

  /** The start in the high half, and the length in the low. */
  private final long[] ranges;

  Keys(int count, Writer writer) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    ranges = new long[count];
    for (int i = 0; i < count; i++) {
      long start = out.getLength();
      writer.writeNext(out);
      ranges[i] = start << Integer.SIZE | (out.getLength() - start);
    }
    bytes = out.toByteArray();
  }

  /** A copy that can be reordered on its own. */
  Keys(Keys original) {
    bytes = original.bytes;
    ranges = original.ranges.clone();
  }

  int compare(RawComparator<?> order, int i, int j) {
    return order.compare(bytes, start(i), (int) ranges[i], bytes, start(j), (int) ranges[j]);
  }

  int compare(org.apache.hadoop.io.RawComparator<?> order, int i, int j) {
    return order.compare(bytes, start(i), (int) ranges[i], bytes, start(j), (int) ranges[j]);
  }

  void swap(int i, int j) {
    long range = ranges[i];
    ranges[i] = ranges[j];
    ranges[j] = range;
  }

  private int start(int index) {
    return (int) (ranges[index] >>> Integer.SIZE);
  }
}
