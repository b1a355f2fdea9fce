package dev.writ.benchmarks.rpc.peers;

import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.writ.benchmarks.rpc.load.Condition;
import dev.writ.benchmarks.rpc.load.Framework;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** The {@link PollingFloor} over two rings in shared memory, which trust the peer in everything. */
public final class BareRings implements Framework {
  private static final VarHandle COUNTERS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int WRITTEN = 0;
  private static final int TAKEN = 128;
  private static final int BYTES = 256;
  private static final int CAPACITY = 512 << 10;
  private static final int RING = BYTES + CAPACITY;

  @Override
  public Server serve(Condition condition) throws IOException {
    int number = LocalPaths.newNumber();
    Pipe pipe = new Ends(map(number, 0), map(number, RING));
    PollingFloor.serve(pipe);
    return new Server(
        number,
        () -> {
          pipe.close();
          Files.delete(LocalPaths.memory(number));
        });
  }

  /** There may be one client at a time. */
  @Override
  public Client connect(int number, Condition condition) throws IOException {
    return PollingFloor.connect(new Ends(map(number, RING), map(number, 0)));
  }

  private static ByteBuffer map(int number, int offset) throws IOException {
    try (FileChannel file = FileChannel.open(LocalPaths.memory(number), CREATE, READ, WRITE)) {
      return file.map(READ_WRITE, offset, RING);
    }
  }

  private static long get(ByteBuffer ring, int counter) {
    return (long) COUNTERS.getAcquire(ring, counter);
  }

  private static final class Ends implements Pipe {
    private final ByteBuffer in;
    private final ByteBuffer out;
    private long taken;
    private long written;
    private long mayWriteUpTo;
    private volatile boolean closed;

    Ends(ByteBuffer in, ByteBuffer out) {
      this.in = in;
      this.out = out;
      taken = get(in, TAKEN);
      written = get(out, WRITTEN);
    }

    @Override
    public int read(ByteBuffer into) {
      int at = (int) (taken % CAPACITY);
      int count =
          Math.min((int) (get(in, WRITTEN) - taken), Math.min(CAPACITY - at, into.remaining()));
      if (count > 0) {
        into.put(into.position(), in, BYTES + at, count).position(into.position() + count);
        taken += count;
        COUNTERS.setRelease(in, TAKEN, taken);
      }
      return closed ? -1 : count;
    }

    @Override
    public void write(ByteBuffer bytes) {
      if (mayWriteUpTo - written < bytes.remaining()) {
        mayWriteUpTo = get(out, TAKEN) + CAPACITY;
      }
      int at = (int) (written % CAPACITY);
      int count =
          Math.min((int) (mayWriteUpTo - written), Math.min(CAPACITY - at, bytes.remaining()));
      out.put(BYTES + at, bytes, bytes.position(), count);
      bytes.position(bytes.position() + count);
      written += count;
      COUNTERS.setRelease(out, WRITTEN, written);
    }

    @Override
    public void close() {
      closed = true;
    }
  }
}
