package dev.writ.benchmarks.rpc.peers;

import com.google.common.collect.MapMaker;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.writ.benchmarks.rpc.load.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ConcurrentMap;

/**
 * Values as bytes, for the peers that have no serialization: each is encoded only once. A frame
 * starts with its whole length, as an int. Thread-safe.
 */
final class Frames {
  /** Keyed by identity. */
  private final ConcurrentMap<Object, byte[]> frames = new MapMaker().weakKeys().makeMap();

  byte[] of(Shape shape, Object value) throws IOException {
    byte[] frame = frames.get(value);
    if (frame == null) {
      ByteArrayDataOutput out = ByteStreams.newDataOutput();
      out.writeInt(0);
      new HandWritten(shape, value) {}.write(out);
      frame = out.toByteArray();
      ByteBuffer.wrap(frame).putInt(frame.length);
      frames.put(value, frame);
    }
    return frame;
  }
}
