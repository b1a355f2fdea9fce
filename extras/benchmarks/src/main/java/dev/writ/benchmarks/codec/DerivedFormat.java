package dev.writ.benchmarks.codec;

import dev.writ.io.Codec;
import dev.writ.io.DataInputBuffer;
import dev.writ.io.DataOutputBuffer;
import java.io.IOException;

/** {@link Codec#of}. */
final class DerivedFormat<T> implements Format {
  private final Class<T> type;
  private final Codec<T> codec;
  private final DataOutputBuffer out = new DataOutputBuffer();
  private final DataInputBuffer in = new DataInputBuffer();

  DerivedFormat(Class<T> type) {
    this.type = type;
    codec = Codec.of(type);
  }

  @Override
  public Object roundTrip(Object value) throws IOException {
    codec.write(type.cast(value), out.reset());
    in.reset(out.getData(), out.getLength());
    return codec.read(in);
  }
}
