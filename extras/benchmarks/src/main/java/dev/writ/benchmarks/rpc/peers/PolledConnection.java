package dev.writ.benchmarks.rpc.peers;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries {@link Frames} over a TCP or Unix socket without ever blocking. It is for one thread at a
 * time.
 */
final class PolledConnection implements Closeable {
  private static final int BUFFER_BYTES = 256 << 10;

  private final SocketChannel channel;
  private final ByteBuffer in = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final ByteBuffer out = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final Queue<byte[]> unsent = new ArrayDeque<>();
  private int bytesSentOfFirst;
  private byte @Nullable [] arriving;
  private int bytesArrived;

  PolledConnection(SocketChannel channel) throws IOException {
    this.channel = channel;
    if (channel.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }
    channel.configureBlocking(false);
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

  /** The selector is made each time, since a socket that has one pays for it with every packet. */
  void sleepUntilReady() throws IOException {
    boolean writing = out.position() > 0 || !unsent.isEmpty();
    try (Selector selector = Selector.open()) {
      channel.register(selector, SelectionKey.OP_READ | (writing ? SelectionKey.OP_WRITE : 0));
      selector.select();
    }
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
