package dev.writ.internal.ring;

import dev.writ.internal.message.Buffers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The reading end of one ring. The peer can rewrite it at any time, so each value is read once, and
 * bytes are copied out before they are checked. Owned by the event loop.
 */
final class RingReader {
  /** A writer waits only at a full ring, so it need not hear of each record that is taken. */
  private static final int REPORT_EVERY = Layout.CAPACITY / 8;

  /** Up to this length, a new array costs less than a buffer from the pool. */
  private static final int ON_HEAP = 1024;

  private final RingMemory memory;
  private final int ring;
  private final Runnable wakeWriter;
  private final WakeRequest ours;
  private final WakeRequest writers;
  private final CRC32C checksum = new CRC32C();
  private long position;
  private long reported;

  RingReader(RingMemory memory, int ring, Runnable wakeWriter) {
    this.memory = memory;
    this.ring = ring;
    this.wakeWriter = wakeWriter;
    ours = new WakeRequest(memory, ring + Layout.READER_REQUEST);
    writers = new WakeRequest(memory, ring + Layout.WRITER_REQUEST);
  }

  long position() {
    return position;
  }

  boolean hasRecord() throws IOException {
    return stamp() == (position ^ memory.key);
  }

  /** Whether the writer has ended the ring, and all its records have been read. */
  boolean isAtEnd() throws IOException {
    return stamp() == ~(position ^ memory.key);
  }

  private long stamp() throws IOException {
    return memory.get(Layout.offsetOf(ring, position));
  }

  /** The next record's bytes, which the caller must release, or null if there is none yet. */
  @Nullable ByteBuf read() throws IOException {
    if (!hasRecord()) {
      memory.surfaceFault(); // A load that faulted looks like an empty ring.
      return null;
    }
    int offset = Layout.offsetOf(ring, position);
    long lengthAndChecksum = memory.get(offset + Layout.LENGTH_AND_CHECKSUM);
    int length = (int) lengthAndChecksum;
    if (length <= 0 || length > Layout.longestAt(position)) {
      throw new ProtocolException(
          "a record in shared memory claims %d bytes, but must have 1 to %d"
              .formatted(length, Layout.longestAt(position)));
    }
    ByteBuf copy =
        length <= ON_HEAP ? Unpooled.wrappedBuffer(new byte[length]) : Buffers.direct(length);
    try {
      ByteBuffer bytes = copy.internalNioBuffer(0, length);
      memory.copyOut(offset + Layout.HEADER, bytes);
      verify(bytes, lengthAndChecksum >>> 32);
      advance(length);
      return copy.writerIndex(length);
    } catch (Throwable e) {
      copy.release();
      throw e;
    }
  }

  private void verify(ByteBuffer bytes, long expected) throws ProtocolException {
    checksum.reset();
    checksum.update(bytes);
    if (checksum.getValue() != expected) {
      throw new ProtocolException("a record in shared memory does not match its checksum");
    }
  }

  private void advance(int length) throws IOException {
    position += Layout.spanOf(length);
    if (position - reported >= REPORT_EVERY) {
      reported = position;
      memory.set(ring + Layout.CONSUMED, position);
      boolean writerSleeps = writers.take();
      memory.surfaceFault();
      if (writerSleeps) {
        wakeWriter.run();
      }
    }
  }

  /** Asks to be woken when there is a record. False if there is one already. */
  boolean prepareToSleep() throws IOException {
    ours.post();
    boolean empty = !hasRecord();
    memory.surfaceFault();
    return empty;
  }

  void woke() throws IOException {
    ours.withdraw();
  }
}
