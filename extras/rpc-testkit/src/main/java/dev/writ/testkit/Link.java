package dev.writ.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * One relayed connection. Each direction has a reading and a writing thread with a queue between
 * them, so that a delay adds latency without also throttling the traffic.
 */
final class Link {
  private static final int CHUNK_BYTES = 16 * 1024;
  private static final int QUEUED_CHUNKS = 64;

  /** Gives the receiver time to read a segment before the next one joins it. */
  private static final long SEGMENT_GAP_NANOS = 50_000;

  private final RelayedSocket client;
  private final RelayedSocket server;
  private final Consumer<Link> onCut;
  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("relay"));
  private final AtomicInteger openDirections = new AtomicInteger(2);

  Link(RelayedSocket client, RelayedSocket server, Consumer<Link> onCut) {
    this.client = client;
    this.server = server;
    this.onCut = onCut;
  }

  void start(Faults toServer, Faults toClient) {
    try {
      for (Pipe pipe :
          List.of(new Pipe(client, server, toServer), new Pipe(server, client, toClient))) {
        threads.execute(pipe::read);
        threads.execute(pipe::write);
      }
    } catch (RejectedExecutionException alreadyCut) {
      // A fault cut the connection before all four threads had started.
    }
  }

  void cut() {
    threads.shutdownNow();
    try {
      client.close();
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    onCut.accept(this);
  }

  /** Bytes and when to deliver them. No bytes means the end of the stream. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Chunk(byte[] bytes, long dueNanos) {}

  /** One direction. {@code silenced} belongs to the writing thread. */
  private final class Pipe {
    private final RelayedSocket source;
    private final RelayedSocket sink;
    private final Faults faults;
    private final BlockingQueue<Chunk> queue = new ArrayBlockingQueue<>(QUEUED_CHUNKS);
    private boolean silenced;

    Pipe(RelayedSocket source, RelayedSocket sink, Faults faults) {
      this.source = source;
      this.sink = sink;
      this.faults = faults;
    }

    void read() {
      byte[] buffer = new byte[CHUNK_BYTES];
      try {
        int length;
        do {
          length = readOrEnd(buffer);
          queue.put(
              new Chunk(Arrays.copyOf(buffer, length), System.nanoTime() + faults.delayNanos()));
        } while (length > 0);
      } catch (InterruptedException cut) {
        // The link is gone.
      }
    }

    private int readOrEnd(byte[] buffer) {
      try {
        return Math.max(0, source.read(buffer));
      } catch (IOException reset) {
        return 0;
      }
    }

    void write() {
      try {
        for (byte[] bytes = nextDue(); bytes.length > 0; bytes = nextDue()) {
          deliver(bytes);
        }
        if (!silenced && faults.awaitPassage()) {
          sink.shutdownOutput();
        }
      } catch (IOException | InterruptedException gone) {
        // The receiver has gone. The other direction goes on delivering what it had sent.
      }
      if (openDirections.decrementAndGet() == 0) {
        cut();
      }
    }

    private byte[] nextDue() throws InterruptedException {
      Chunk chunk = queue.take();
      TimeUnit.NANOSECONDS.sleep(chunk.dueNanos - System.nanoTime());
      return chunk.bytes;
    }

    private void deliver(byte[] bytes) throws IOException, InterruptedException {
      for (int sent = 0; sent < bytes.length && !silenced; ) {
        if (sent > 0) {
          LockSupport.parkNanos(SEGMENT_GAP_NANOS);
        }
        int admitted = faults.admit(bytes.length - sent);
        switch (admitted) {
          case Faults.DROP -> silenced = true;
          case Faults.CUT -> {
            silenced = true;
            cut();
          }
          default -> {
            sink.write(bytes, sent, admitted);
            sent += admitted;
          }
        }
      }
    }
  }
}
