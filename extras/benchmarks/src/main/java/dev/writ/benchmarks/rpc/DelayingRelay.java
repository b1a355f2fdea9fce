package dev.writ.benchmarks.rpc;

import dev.writ.benchmarks.rpc.load.Framework;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * A long link: it passes bytes on to a port, each half a round trip later. It has room for more
 * than it can copy in that time, so only the processor limits its rate.
 */
final class DelayingRelay implements Closeable {
  private static final int BUFFER_BYTES = 1 << 20;
  private static final int MOST_BUFFERS_EACH_WAY = 128;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final long delayNanos;

  DelayingRelay(int serverPort, Duration roundTrip) throws IOException {
    delayNanos = roundTrip.toNanos() / 2;
    listener.bind(Framework.address(0));
    threads.execute(() -> acceptUntilClosed(serverPort));
  }

  int port() {
    return listener.socket().getLocalPort();
  }

  /** An interrupt also closes the channel that its thread is using. */
  @Override
  public void close() throws IOException {
    threads.shutdownNow();
    listener.close();
  }

  private void acceptUntilClosed(int serverPort) {
    try {
      while (true) {
        SocketChannel client = listener.accept();
        SocketChannel server = SocketChannel.open(Framework.address(serverPort));
        carry(client, server);
        carry(server, client);
      }
    } catch (IOException closed) {
      // The cell is over.
    }
  }

  private void carry(SocketChannel from, SocketChannel to) throws IOException {
    to.setOption(StandardSocketOptions.TCP_NODELAY, true);
    Direction direction = new Direction();
    threads.execute(() -> direction.receive(from));
    threads.execute(() -> direction.deliver(to));
  }

  /** What one read gave: a part of {@code buffer}, or nothing at the end of the connection. */
  private record Segment(long dueNanos, ByteBuffer bytes, ByteBuffer buffer, boolean fillsBuffer) {}

  /** One way of one connection. One thread receives, and another delivers. */
  private final class Direction {
    private final BlockingQueue<Segment> underWay = new LinkedBlockingQueue<>();
    private final BlockingQueue<ByteBuffer> spare = new LinkedBlockingQueue<>();
    private int buffersMade;

    void receive(SocketChannel from) {
      try {
        ByteBuffer buffer = emptyBuffer();
        for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
          boolean full = !buffer.hasRemaining();
          send(buffer.slice(buffer.position() - count, count), buffer, full);
          buffer = full ? emptyBuffer() : buffer;
        }
      } catch (IOException | InterruptedException closed) {
        // The other end is told below.
      }
      send(ByteBuffer.allocate(0), ByteBuffer.allocate(0), false);
    }

    void deliver(SocketChannel to) {
      try (to) {
        for (Segment next = underWay.take(); next.bytes.hasRemaining(); next = underWay.take()) {
          TimeUnit.NANOSECONDS.sleep(next.dueNanos - System.nanoTime());
          while (next.bytes.hasRemaining()) {
            to.write(next.bytes);
          }
          if (next.fillsBuffer) {
            spare.add(next.buffer.clear());
          }
        }
      } catch (IOException | InterruptedException closed) {
        // The connection or the cell is over.
      }
    }

    private void send(ByteBuffer bytes, ByteBuffer buffer, boolean fillsBuffer) {
      underWay.add(new Segment(System.nanoTime() + delayNanos, bytes, buffer, fillsBuffer));
    }

    private ByteBuffer emptyBuffer() throws InterruptedException {
      if (spare.isEmpty() && buffersMade < MOST_BUFFERS_EACH_WAY) {
        buffersMade++;
        return ByteBuffer.allocateDirect(BUFFER_BYTES);
      }
      return spare.take();
    }
  }
}
