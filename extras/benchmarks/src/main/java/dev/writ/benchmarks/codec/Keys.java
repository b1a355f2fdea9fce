package dev.writ.benchmarks.codec;

import dev.writ.io.DataOutputBuffer;
import dev.writ.io.RawComparator;
import java.io.DataOutput;
import java.io.IOException;

/** Written keys, end to end in one array, as in a sort buffer. */
final class Keys {
  interface Writer {
    void writeNext(DataOutput out) throws IOException;
  }

  private final byte[] bytes;
  private final int[] starts;

  Keys(int count, Writer writer) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    starts = new int[count + 1];
    for (int i = 1; i <= count; i++) {
      writer.writeNext(out);
      starts[i] = out.getLength();
    }
    bytes = out.toByteArray();
  }

  int compare(RawComparator<?> order, int i, int j) {
    return order.compare(bytes, starts[i], length(i), bytes, starts[j], length(j));
  }

  int compare(org.apache.hadoop.io.RawComparator<?> order, int i, int j) {
    return order.compare(bytes, starts[i], length(i), bytes, starts[j], length(j));
  }

  private int length(int index) {
    return starts[index + 1] - starts[index];
  }
}
