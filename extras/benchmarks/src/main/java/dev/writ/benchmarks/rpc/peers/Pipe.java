package dev.writ.benchmarks.rpc.peers;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Bytes in both directions, of which it moves as many as it can without blocking. */
interface Pipe extends Closeable {
  /** Returns how many bytes came, or -1 at the end. */
  int read(ByteBuffer into) throws IOException;

  void write(ByteBuffer bytes) throws IOException;

  /** Memory has nothing to wait on, so by default this is a nap. */
  default void sleepUntilReady(boolean writing) throws IOException {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
  }

  static Pipe of(SocketChannel channel) throws IOException {
    if (channel.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }
    channel.configureBlocking(false);
    return new Pipe() {
      @Override
      public int read(ByteBuffer into) throws IOException {
        return channel.read(into);
      }

      @Override
      public void write(ByteBuffer bytes) throws IOException {
        channel.write(bytes);
      }

      /** The selector is made each time, since a socket that has one pays with every packet. */
      @Override
      public void sleepUntilReady(boolean writing) throws IOException {
        try (Selector selector = Selector.open()) {
          channel.register(selector, SelectionKey.OP_READ | (writing ? SelectionKey.OP_WRITE : 0));
          selector.select();
        }
      }

      @Override
      public void close() throws IOException {
        channel.close();
      }
    };
  }
}
