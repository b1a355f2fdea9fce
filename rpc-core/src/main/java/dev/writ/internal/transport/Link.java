package dev.writ.internal.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.base.Limits;
import dev.writ.internal.base.Recovery;
import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Buffers;
import dev.writ.internal.threads.Mailbox;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.util.concurrent.Ticker;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/**
 * One connection, on either side and under either wire: it feeds a {@link Session}, and closes
 * exactly once. Owned by the channel's event loop.
 */
public abstract class Link extends ChannelInboundHandlerAdapter {
  private final Channel channel;
  private final Limits limits;
  private final Budget.Share memory;
  private final Outbox outbox;
  private final Ticker clock;
  private final SilenceDetector silence = new SilenceDetector(this);
  private final StreamThrottle throttle = new StreamThrottle();
  private boolean open = true;

  protected Link(Channel channel, Limits limits, Budget memory) {
    this.channel = channel;
    this.clock = channel.eventLoop().ticker();
    this.limits = limits;
    this.memory = memory.newShare(this::isOwner);
    this.outbox = new Outbox(this);
    Buffers.configure(channel.config());
  }

  protected abstract Session session();

  /** Whether calls are under way, so that a dead peer must be found. */
  protected abstract boolean hasCalls();

  /** The peer broke the rules, or reading failed on this side. The link must be closed. */
  protected abstract void readFailed(Throwable cause);

  /** Nothing more will be read or sent. Called again only if it runs out of memory. */
  protected abstract void closed(Throwable cause);

  /** The outbox has handed bytes to the socket, or the socket has taken them. */
  protected void sent() {}

  /** Bytes have been read, and the answers to them wait for room in the socket. */
  protected void readWithBacklog() {}

  public final Channel channel() {
    return channel;
  }

  public final Limits limits() {
    return limits;
  }

  public final Budget.Share memory() {
    return memory;
  }

  public final Outbox outbox() {
    return outbox;
  }

  public final StreamThrottle throttle() {
    return throttle;
  }

  /** The time on the event loop's clock. Any thread may ask. */
  public final long now() {
    return clock.nanoTime();
  }

  /** For assertions: whether this thread may use the connection's state. */
  public final boolean isOwner() {
    return Mailbox.isOwner(channel.eventLoop());
  }

  /** Runs a task on the event loop, unless that has stopped, which closes the channel. */
  public final void runOnLoop(Runnable task) {
    try {
      channel.eventLoop().execute(task);
    } catch (RejectedExecutionException stopped) {
      // No connection is left for the task to work on.
    }
  }

  public final boolean isOpen() {
    return open;
  }

  /** Counts memory that the connection cannot go on without. */
  public final void overdraw(int bytes) throws IOException {
    if (!memory.canOverdraw(bytes)) {
      throw new IOException("no room to read (maxBufferedBytes: " + memory + ")");
    }
    memory.take(bytes);
  }

  /** Closes at once, dropping whatever is unsent. */
  public final void abort(Throwable cause) {
    assert isOwner();
    try {
      stop(cause);
    } finally {
      var unused = channel.close();
    }
  }

  /**
   * Sends what the socket has room for, then closes. Closing with unread input would reset the
   * connection and could destroy those last bytes, so the peer gets a moment to close first.
   */
  public final void closeAfterFlush(Throwable cause) {
    assert isOwner();
    if (open) {
      outbox.flush();
    }
    if (open) {
      stop(cause);
      channel.config().setAutoRead(true);
      outbox.afterLastWrite(
          () -> {
            var unused = ((DuplexChannel) channel).shutdownOutput();
          });
      Future<?> linger = channel.eventLoop().schedule(() -> abort(cause), 1, SECONDS);
      channel.closeFuture().addListener(closed -> linger.cancel(false));
    }
  }

  private void stop(Throwable cause) {
    silence.stop();
    if (open) {
      open = false;
      releaseAll(cause);
    }
  }

  /** Tries again if memory runs out, since a call that is not told of the close would never end. */
  private void releaseAll(Throwable cause) {
    for (int attempt = 1; ; attempt++) {
      try {
        outbox.discard();
        session().release();
        closed(cause);
        return;
      } catch (VirtualMachineError e) {
        Recovery.pauseOrThrow(attempt, e);
      }
    }
  }

  /** Starts looking out for silence. It stops by itself once nothing is awaited. */
  protected final void watch() {
    silence.start();
  }

  public final SilenceDetector silence() {
    return silence;
  }

  /** Whether a live peer is bound to send or read something before long. */
  protected boolean expectsPeer() {
    return session().isMidMessage() || (hasCalls() && session().hasPong());
  }

  @Override
  public final void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      if (open) {
        silence.heard();
        session().read(bytes);
        watch();
        if (outbox.backlog() > 0) {
          readWithBacklog();
        }
      }
    } catch (Throwable e) {
      if (open) {
        readFailed(e);
      }
    } finally {
      bytes.release();
    }
  }

  @Override
  public final void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable() && outbox.backlog() > 0) {
      outbox.flushSoon();
    }
  }

  @Override
  public final void channelInactive(ChannelHandlerContext context) {
    boolean cut = open && session().isMidMessage();
    stop(
        new EOFException(
            "the peer closed the connection" + (cut ? " in the middle of a message" : "")));
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (open && cause instanceof ProtocolException) {
      readFailed(cause); // From a layer below, and the peer can still be told.
    } else {
      abort(cause);
    }
  }
}
