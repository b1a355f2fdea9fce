package dev.writ.internal.ring;

import dev.writ.internal.base.Limits;
import dev.writ.internal.message.Budget;
import dev.writ.internal.transport.Link;
import dev.writ.internal.transport.Session;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.function.Consumer;

/** A server's end of a connection that has accepted a file. The test plays its event loop. */
final class DivertedLink extends Link implements Session, AutoCloseable {
  Consumer<ByteBuf> receiver = bytes -> {};
  Throwable failure;

  private final EmbeddedChannel socket;
  private final Diversion diversion;
  private boolean ended;

  DivertedLink(RingMemory memory) {
    super(
        new EmbeddedChannel(),
        new Limits(1 << 20, 1 << 20, 1, 1 << 20, Long.MAX_VALUE / 2),
        new Budget(1));
    socket = (EmbeddedChannel) channel();
    Sharing sharing =
        new Sharing(this, new SharedConnections(1, Runnable::run)) {
          @Override
          public void onFrame(ByteBuf fields) {}

          @Override
          void acquired(RingFile file) {}

          @Override
          void notAcquired() {}

          @Override
          void startPolling(Diversion source) {}

          @Override
          void stopPolling(Diversion source) {
            memory.forget();
            ended = true;
          }
        };
    socket.pipeline().addLast(sharing, this);
    diversion = sharing.divert(memory, Layout.TO_SERVER, Layout.TO_CLIENT);
  }

  void readSocket(ByteBuf bytes) {
    socket.pipeline().fireChannelRead(bytes);
  }

  /** Does what a loop would, which no longer polls rings that have ended. */
  void ifDiverted(Consumer<Diversion> step) {
    if (!ended) {
      step.accept(diversion);
    }
  }

  void reply(ByteBuf bytes) {
    var unused = socket.writeAndFlush(bytes);
  }

  void turn() {
    socket.runPendingTasks();
    socket.releaseOutbound();
  }

  @Override
  public void close() {
    socket.finishAndReleaseAll();
  }

  @Override
  public void read(ByteBuf in) {
    receiver.accept(in);
  }

  @Override
  protected void readFailed(Throwable cause) {
    abort(cause);
  }

  @Override
  protected void closed(Throwable cause) {
    failure = cause;
  }

  @Override
  protected Session session() {
    return this;
  }

  @Override
  protected boolean hasCalls() {
    return false;
  }

  @Override
  public boolean isMidMessage() {
    return false;
  }

  @Override
  public void ping() {}

  @Override
  public boolean hasPong() {
    return false;
  }

  @Override
  public void release() {}
}
