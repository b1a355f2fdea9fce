package dev.writ.benchmarks.rpc.peers;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries {@link Frames} over a {@link Pipe} without ever blocking. It is for one thread at a time.
 */
final class PolledConnection implements Closeable {
  private static final int BUFFER_BYTES = 256 << 10;

  private final Pipe channel;
  private final ByteBuffer in = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final ByteBuffer out = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final Queue<byte[]> unsent = new ArrayDeque<>();
  private int bytesSentOfFirst;
  private byte @Nullable [] arriving;
  private int bytesArrived;

  PolledConnection(Pipe channel) {
    this.channel = channel;
  }

  void send(byte[] frame) {
    unsent.add(frame);
  }

  /**
   * Writes once and reads once, and passes on each whole frame in a new array.
   *
   * @return whether anything was read
   */
  boolean poll(Consumer<byte[]> receiver) throws IOException {
    write();
    int count = channel.read(in);
    if (count < 0) {
      throw new EOFException();
    }
    if (count > 0) {
      split(receiver);
    }
    return count > 0;
  }

  void sleepUntilReady() throws IOException {
    channel.sleepUntilReady(out.position() > 0 || !unsent.isEmpty());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void write() throws IOException {
    while (!unsent.isEmpty() && out.hasRemaining()) {
      byte[] frame = unsent.element();
      int count = Math.min(frame.length - bytesSentOfFirst, out.remaining());
      out.put(frame, bytesSentOfFirst, count);
      bytesSentOfFirst += count;
      if (bytesSentOfFirst == frame.length) {
        unsent.remove();
        bytesSentOfFirst = 0;
      }
    }
    if (out.position() > 0) {
      channel.write(out.flip());
      out.compact();
    }
  }

  private void split(Consumer<byte[]> receiver) {
    in.flip();
    while (in.remaining() >= (arriving == null ? Integer.BYTES : 1)) {
      byte[] frame = arriving == null ? new byte[in.getInt(in.position())] : arriving;
      int count = Math.min(frame.length - bytesArrived, in.remaining());
      in.get(frame, bytesArrived, count);
      bytesArrived += count;
      arriving = frame;
      if (bytesArrived == frame.length) {
        arriving = null;
        bytesArrived = 0;
        receiver.accept(frame);
      }
    }
    in.compact();
  }
}
