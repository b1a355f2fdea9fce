package dev.writ.internal.ring;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.PendingWriteQueue;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes a connection's bytes to a ring, from {@link #begin} to {@link #end}. Meanwhile the socket
 * carries only signals. What waits for room counts against the channel's writability, as it does
 * for a full socket. Owned by the event loop.
 */
final class RingOutput {
  // Neither can begin a frame or a TLS record, so a signal that is misread ends the connection.
  static final byte WAKE = (byte) 0xff;
  static final byte END = (byte) 0xfe;

  private final Sharing sharing;
  private final ChannelHandlerContext context;
  private final RingWriter writer;
  private final PendingWriteQueue waiting;
  private @Nullable ChannelFuture firstSignal;
  private @Nullable ChannelFuture lastSignal;
  private boolean active;

  RingOutput(Sharing sharing, RingMemory memory, int ring) {
    this.sharing = sharing;
    context = sharing.context();
    writer = new RingWriter(memory, ring, this::wakePeer);
    waiting = new PendingWriteQueue(context);
  }

  boolean isActive() {
    return active;
  }

  /** The first record says how many of the socket's bytes come before the ring's. */
  void begin() throws IOException {
    if (firstSignal == null) {
      writer.write(Unpooled.buffer(Long.BYTES).writeLongLE(sharing.bytesWritten()));
      active = true;
      firstSignal = signal(WAKE);
    }
  }

  /** A write that is done vouches for the earlier ones, so the socket must take those first. */
  private boolean isSocketClear() {
    return firstSignal != null && firstSignal.isSuccess();
  }

  void write(ByteBuf bytes, ChannelPromise promise) throws IOException {
    boolean written = false;
    try {
      written = waiting.isEmpty() && isSocketClear() && writer.write(bytes);
    } finally {
      if (written) {
        bytes.release();
        promise.trySuccess();
      } else {
        waiting.add(bytes, promise);
      }
    }
  }

  /** Moves what waits into the ring, and tells whether there was room for any. */
  boolean writeWaiting() throws IOException {
    if (!needsRoom() || !writer.hasRoom()) {
      return false;
    }
    while (!waiting.isEmpty() && writer.write((ByteBuf) waiting.current())) {
      waiting.remove().trySuccess();
    }
    return true;
  }

  private boolean needsRoom() {
    return !waiting.isEmpty() && isSocketClear();
  }

  /** False if there is something to do. */
  boolean prepareToSleep() throws IOException {
    if (!needsRoom()) {
      return true;
    }
    if (!context.channel().config().isAutoRead()) {
      context.read(); // A server that has stopped taking calls must still hear the signal.
    }
    return writer.prepareToSleep();
  }

  void woke() throws IOException {
    writer.woke();
  }

  /** One signal that waits for room in the socket is enough, however often the peer asks. */
  void wakePeer() {
    if (active && requireNonNull(lastSignal).isDone()) {
      var unused = signal(WAKE);
    }
  }

  /** Goes back to the socket, with whatever waits. */
  void end() throws IOException {
    if (active) {
      writer.end();
      active = false;
      sharing.writeToSocket(byteOf(END), context.newPromise());
      while (waiting.current() instanceof ByteBuf bytes) {
        sharing.writeToSocket(bytes.retain(), waiting.remove());
      }
      context.flush();
    }
  }

  private ChannelFuture signal(byte signal) {
    ChannelPromise promise = context.newPromise();
    lastSignal = promise;
    sharing.signalled();
    sharing.writeToSocket(byteOf(signal), promise);
    context.flush();
    return promise;
  }

  private ByteBuf byteOf(byte signal) {
    return context.alloc().ioBuffer(1).writeByte(signal);
  }

  void discard(Throwable cause) {
    active = false;
    waiting.removeAndFailAll(cause);
  }
}
