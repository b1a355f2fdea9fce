package dev.writ.internal.ring;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.net.ProtocolException;

/**
 * Passes on the peer's bytes in order: the socket's up to the place where the ring begins, and then
 * the ring's. Owned by the event loop.
 */
final class RingInput {
  /** Then replies can leave, and other connections get their turn. */
  private static final int BYTES_PER_POLL = Layout.CAPACITY / 2;

  private static final long UNKNOWN = Long.MAX_VALUE;

  private final Sharing sharing;
  private final ChannelHandlerContext context;
  private final RingReader reader;

  /** How many of the socket's bytes come before the ring's. */
  private long beginsAt = UNKNOWN;

  private boolean begun;

  RingInput(Sharing sharing, RingMemory memory, int ring, Runnable wakePeer) {
    this.sharing = sharing;
    context = sharing.context();
    reader = new RingReader(memory, ring, wakePeer);
  }

  boolean hasBegun() {
    return begun;
  }

  /**
   * Takes the bytes that come before the ring's, and leaves the signals after them. The peer writes
   * its first record before its first signal, so no signal is taken for data.
   *
   * @param offset how many bytes the socket gave before these
   */
  void readBeforeRing(ByteBuf bytes, long offset) throws IOException {
    if (beginsAt == UNKNOWN) {
      readFirstRecord(offset);
    }
    int count = (int) Math.min(bytes.readableBytes(), beginsAt - offset);
    begun = count < bytes.readableBytes();
    if (count > 0) {
      sharing.deliver(bytes.readRetainedSlice(count));
    }
  }

  private void readFirstRecord(long offset) throws IOException {
    ByteBuf first = reader.read();
    if (first != null) {
      long claimed = first.readableBytes() == Long.BYTES ? first.readLongLE() : -1;
      first.release();
      if (claimed < offset || claimed == UNKNOWN) {
        throw new ProtocolException("shared memory does not begin where the socket's bytes end");
      }
      beginsAt = claimed;
    }
  }

  /** Passes on some of what has come, and tells whether anything had. */
  boolean poll() throws IOException {
    return isWanted() && read(BYTES_PER_POLL, /* evenIfUnwanted= */ false);
  }

  /** Passes on all that a peer can have left in the ring. */
  void drain() throws IOException {
    if (begun) {
      read(Layout.CAPACITY, /* evenIfUnwanted= */ true);
    }
  }

  private boolean read(int most, boolean evenIfUnwanted) throws IOException {
    long start = reader.position();
    for (ByteBuf bytes = reader.read(); bytes != null; bytes = reader.read()) {
      sharing.deliver(bytes);
      if (reader.position() - start >= most || !(evenIfUnwanted || isWanted())) {
        break;
      }
    }
    if (reader.position() == start) {
      return false;
    }
    context.fireChannelReadComplete();
    return true;
  }

  private boolean isWanted() {
    return begun && context.channel().config().isAutoRead();
  }

  /** The peer has said that its next bytes come through the socket. */
  void end() throws IOException {
    drain();
    if (!reader.isAtEnd()) {
      throw new ProtocolException("bytes were lost in shared memory");
    }
  }

  /** False if there is something to do. */
  boolean prepareToSleep() throws IOException {
    return !isWanted() || reader.prepareToSleep();
  }

  void woke() throws IOException {
    reader.woke();
  }
}
