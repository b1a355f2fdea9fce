package dev.writ.internal.ring;

import dev.writ.internal.threads.PolledSource;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelPromise;
import java.io.IOException;
import java.net.ProtocolException;

/**
 * One stretch of a connection's life in shared memory. Each direction moves on its own, and a side
 * follows its peer: it begins to write to its ring when the peer has begun, and ends when the peer
 * has ended. Any failure ends the connection. Owned by the event loop.
 */
final class Diversion implements PolledSource {
  private final Sharing sharing;
  private final RingOutput output;
  private final RingInput input;

  Diversion(Sharing sharing, RingMemory memory, int inputRing, int outputRing) {
    this.sharing = sharing;
    output = new RingOutput(sharing, memory, outputRing);
    input = new RingInput(sharing, memory, inputRing, output::wakePeer);
  }

  void beginOutput() {
    try {
      output.begin();
    } catch (Throwable e) {
      sharing.fail(e);
    }
  }

  void endOutput() {
    try {
      output.end();
    } catch (Throwable e) {
      sharing.fail(e);
    }
  }

  boolean takesWrites() {
    return output.isActive();
  }

  void write(ByteBuf bytes, ChannelPromise promise) {
    try {
      output.write(bytes, promise);
    } catch (Throwable e) {
      sharing.fail(e);
    }
  }

  /**
   * @param offset how many bytes the socket gave before these
   */
  void readSocket(ByteBuf bytes, long offset) {
    try {
      if (!input.hasBegun()) {
        input.readBeforeRing(bytes, offset);
        if (input.hasBegun()) {
          output.begin();
          sharing.ringsBegan();
        }
      }
      readSignals(bytes);
    } catch (Throwable e) {
      sharing.fail(e);
    } finally {
      bytes.release();
    }
  }

  /** A wake-up has done its work by now: the loop runs, and polls before it sleeps again. */
  private void readSignals(ByteBuf bytes) throws IOException {
    while (bytes.isReadable()) {
      byte signal = bytes.readByte();
      if (signal == RingOutput.END) {
        output.end();
        input.end();
        sharing.ringsEnded();
        if (bytes.isReadable()) {
          sharing.deliver(bytes.readRetainedSlice(bytes.readableBytes()));
        }
      } else if (signal == RingOutput.WAKE) {
        sharing.signalled();
      } else {
        throw new ProtocolException("the socket carries data while shared memory is in use");
      }
    }
  }

  /** The socket has closed, but what the peer wrote before that still counts. */
  void readLast() {
    try {
      input.drain();
    } catch (Throwable e) {
      sharing.fail(e);
    }
  }

  void discard(Throwable cause) {
    output.discard(cause);
  }

  @Override
  public boolean poll() {
    try {
      boolean wrote = output.writeWaiting();
      return input.poll() || wrote;
    } catch (Throwable e) {
      sharing.fail(e);
      return true;
    }
  }

  @Override
  public boolean prepareToSleep() {
    try {
      return input.prepareToSleep() && output.prepareToSleep();
    } catch (Throwable e) {
      sharing.fail(e);
      return false;
    }
  }

  @Override
  public void woke() {
    try {
      input.woke();
      output.woke();
    } catch (Throwable e) {
      sharing.fail(e);
    }
  }
}
