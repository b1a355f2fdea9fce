package dev.writ.fuzz;

import dev.writ.internal.base.Limits;
import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Payload;
import dev.writ.internal.transport.Link;
import dev.writ.internal.transport.Receiver;
import dev.writ.internal.wire.Decoder;
import dev.writ.internal.wire.StreamFrames;
import dev.writ.rpc.Status;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.DuplexChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Consumer;

/** One end of a connection with no socket. Any failure but an IOException is a finding. */
abstract class MemoryLink extends Link implements StreamFrames.Events {
  static final Limits LIMITS = new Limits(64 << 20, 64 << 20, 100, 128 << 20, Long.MAX_VALUE / 2);

  private final Budget budget;
  private Throwable finding;

  /** How many values were decoded without a failure. */
  int decoded;

  MemoryLink() {
    this(new Budget(LIMITS.bufferedBytes()));
  }

  private MemoryLink(Budget budget) {
    super(new HalfClosable(), LIMITS, budget);
    this.budget = budget;
    channel().pipeline().addLast(this);
  }

  /** Delivers bytes in pieces of this size, and returns what was sent meanwhile. */
  final byte[] exchange(byte[] bytes, int piece) {
    EmbeddedChannel channel = (EmbeddedChannel) channel();
    for (int at = 0; at < bytes.length && isOpen(); at += piece) {
      channel.writeInbound(Unpooled.wrappedBuffer(bytes, at, Math.min(piece, bytes.length - at)));
    }
    channel.runPendingTasks();
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    for (ByteBuf next; (next = channel.readOutbound()) != null; next.release()) {
      sent.writeBytes(ByteBufUtil.getBytes(next));
    }
    return sent.toByteArray();
  }

  final void finish() {
    ((EmbeddedChannel) channel()).finishAndReleaseAll();
    if (finding != null) {
      throw new AssertionError("not an IOException", finding);
    }
    if (budget.used() != 0) {
      throw new AssertionError(budget.used() + " bytes are still counted after closing");
    }
  }

  final Receiver decoding(Decoder decoder, Consumer<Object> then) {
    return new Receiver() {
      @Override
      public void accept(Payload message) {
        try {
          Object value = decoder.read(message);
          decoded++;
          then.accept(value);
        } catch (IOException failsOnlyThisCall) {
          // As it should.
        } finally {
          message.release();
        }
      }

      @Override
      public void reject(Status status, String reason) {}
    };
  }

  @Override
  public final Receiver onItem(long callId) {
    return decoding((item, holder) -> null, item -> {});
  }

  @Override
  public final void onEnd(long callId) {}

  @Override
  public final void onCredit(long callId, int bytes) {}

  @Override
  protected final boolean hasCalls() {
    return false;
  }

  @Override
  protected final void readFailed(Throwable cause) {
    abort(cause);
  }

  @Override
  protected final void closed(Throwable cause) {
    finding = cause instanceof IOException ? null : cause;
  }

  private static final class HalfClosable extends EmbeddedChannel implements DuplexChannel {
    @Override
    public boolean isInputShutdown() {
      return false;
    }

    @Override
    public boolean isOutputShutdown() {
      return false;
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public ChannelFuture shutdownInput() {
      return shutdown();
    }

    @Override
    public ChannelFuture shutdownInput(ChannelPromise promise) {
      return shutdown(promise);
    }

    @Override
    public ChannelFuture shutdownOutput() {
      return shutdown();
    }

    @Override
    public ChannelFuture shutdownOutput(ChannelPromise promise) {
      return shutdown(promise);
    }

    @Override
    public ChannelFuture shutdown() {
      return shutdown(newPromise());
    }

    @Override
    public ChannelFuture shutdown(ChannelPromise promise) {
      return promise.setSuccess();
    }
  }
}
