package dev.writ.internal.ring;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The writing end of one ring. Owned by the event loop. */
final class RingWriter {
  /** Room for the longest record, and behind it for the mark that ends the ring. */
  private static final int ENOUGH_ROOM = Layout.spanOf(Layout.LONGEST) + Layout.ALIGNMENT;

  private final RingMemory memory;
  private final int ring;
  private final Runnable wakeReader;
  private final WakeRequest ours;
  private final WakeRequest readers;
  private final CRC32C checksum = new CRC32C();
  private long position;
  private long consumed;

  RingWriter(RingMemory memory, int ring, Runnable wakeReader) {
    this.memory = memory;
    this.ring = ring;
    this.wakeReader = wakeReader;
    ours = new WakeRequest(memory, ring + Layout.WRITER_REQUEST);
    readers = new WakeRequest(memory, ring + Layout.READER_REQUEST);
  }

  long position() {
    return position;
  }

  /** Takes as many bytes as there is room for, and tells whether those were all. */
  boolean write(ByteBuf bytes) throws IOException {
    while (bytes.isReadable() && hasRoom()) {
      int length = Math.min(bytes.readableBytes(), Layout.longestAt(position));
      append(
          bytes.nioBufferCount() == 1
              ? bytes.internalNioBuffer(bytes.readerIndex(), length)
              : bytes.nioBuffer(bytes.readerIndex(), length));
      bytes.skipBytes(length);
      boolean readerSleeps = readers.take();
      memory.surfaceFault();
      if (readerSleeps) {
        wakeReader.run();
      }
    }
    return !bytes.isReadable();
  }

  private void append(ByteBuffer bytes) throws IOException {
    int offset = Layout.offsetOf(ring, position);
    int length = bytes.remaining();
    checksum.reset();
    int start = bytes.position();
    checksum.update(bytes);
    memory.copyIn(offset + Layout.HEADER, bytes.position(start));
    memory.set(offset + Layout.LENGTH_AND_CHECKSUM, checksum.getValue() << 32 | length);
    memory.set(offset, position ^ memory.key);
    position += Layout.spanOf(length);
  }

  /** Asks the reader only when its last answer is used up, since that costs a cache miss. */
  boolean hasRoom() throws IOException {
    if (room() < ENOUGH_ROOM) {
      long claimed = memory.get(ring + Layout.CONSUMED);
      memory.surfaceFault();
      if (claimed < consumed || claimed > position) {
        throw new ProtocolException(
            "the peer claims to have read %d bytes of shared memory, but must have read %d to %d"
                .formatted(claimed, consumed, position));
      }
      consumed = claimed;
    }
    return room() >= ENOUGH_ROOM;
  }

  private long room() {
    return Layout.CAPACITY - (position - consumed);
  }

  /** Marks the place after the last record, so that the reader can tell that it has missed none. */
  void end() throws IOException {
    memory.set(Layout.offsetOf(ring, position), ~(position ^ memory.key));
    memory.surfaceFault();
  }

  /** Asks to be woken when there is room. False if there is some already. */
  boolean prepareToSleep() throws IOException {
    ours.post();
    boolean full = !hasRoom();
    memory.surfaceFault();
    return full;
  }

  void woke() throws IOException {
    ours.withdraw();
  }
}
