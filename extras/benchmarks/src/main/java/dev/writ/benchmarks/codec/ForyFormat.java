package dev.writ.benchmarks.codec;

import org.apache.fory.Fory;
import org.apache.fory.memory.MemoryBuffer;

/** Apache Fory at its fastest: generated code, registered classes, no references or evolution. */
final class ForyFormat implements Format {
  private final Fory fory =
      Fory.builder()
          .withXlang(false)
          .withCompatible(false)
          .withRefTracking(false)
          .withNumberCompressed(false)
          .withAsyncCompilation(false)
          .build();
  private final MemoryBuffer buffer = MemoryBuffer.newHeapBuffer(64);

  ForyFormat() {
    fory.register(Trip.class);
    fory.register(Trip.Batch.class);
  }

  @Override
  public Object roundTrip(Object value) {
    buffer.writerIndex(0);
    fory.serialize(buffer, value);
    buffer.readerIndex(0);
    return fory.deserialize(buffer);
  }
}
