package dev.writ.internal.transport;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.writ.internal.base.Limits;
import dev.writ.internal.message.Budget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.time.Duration;

/** A link whose peer, clock and event loop move only when the test says so. */
final class EmbeddedLink extends Link implements Session, AutoCloseable {
  static final Duration SILENCE = Duration.ofSeconds(60);

  final Budget budget;
  FrameReader reader;
  boolean hasCalls;
  boolean hasPong = true;
  int pings;
  Throwable closedBy;

  private final Socket socket;

  EmbeddedLink(long bufferedBytes) {
    this(new Socket(), new Budget(bufferedBytes));
  }

  private EmbeddedLink(Socket socket, Budget budget) {
    super(socket, new Limits(1 << 30, 1 << 30, 100, budget.limit(), SILENCE.toNanos()), budget);
    this.socket = socket;
    this.budget = budget;
    socket.freezeTime();
    socket.pipeline().addLast(this);
  }

  void peerSends(byte[] bytes, int from, int length) {
    ByteBuf piece = Unpooled.copiedBuffer(bytes, from, length);
    socket.pipeline().fireChannelRead(piece);
    turn();
  }

  /** Makes room for this many more bytes in the socket, which starts out full. */
  void peerReads(long bytes) {
    socket.room += bytes;
    socket.flush();
    turn();
  }

  /** What has left through the socket. */
  ByteBuf written() {
    return socket.written;
  }

  int writes() {
    return socket.writes;
  }

  void advance(Duration time) {
    socket.advanceTimeBy(time.toNanos(), NANOSECONDS);
    turn();
  }

  /** Runs the loop's tasks and the timers that are due. */
  void turn() {
    socket.turn();
  }

  /** The peer hangs up, after which nothing may be counted any more. */
  @Override
  public void close() {
    var unused = socket.close();
    turn();
    assertThat(isOpen()).isFalse();
    assertThat(budget.used()).as("bytes counted after closing").isZero();
  }

  @Override
  protected Session session() {
    return this;
  }

  @Override
  protected boolean hasCalls() {
    return hasCalls;
  }

  @Override
  protected void readFailed(Throwable cause) {
    abort(cause);
  }

  @Override
  protected void closed(Throwable cause) {
    closedBy = cause;
  }

  @Override
  public void read(ByteBuf in) throws IOException {
    if (reader != null) {
      reader.read(in);
    }
  }

  @Override
  public boolean isMidMessage() {
    return reader != null && reader.isMidMessage();
  }

  @Override
  public void ping() {
    pings++;
  }

  @Override
  public boolean hasPong() {
    return hasPong;
  }

  @Override
  public void release() {
    if (reader != null) {
      reader.release();
    }
  }

  private static final class Socket extends EmbeddedChannel {
    final ByteBuf written = Unpooled.buffer();
    long room;
    int writes;

    /** An embedded channel would run tasks inside each write, as no real loop does. */
    @Override
    public void runPendingTasks() {}

    void turn() {
      super.runPendingTasks();
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer pending) {
      while (room > 0 && pending.current() instanceof ByteBuf next) {
        int count = (int) Math.min(room, next.readableBytes());
        written.writeBytes(next, next.readerIndex(), count);
        room -= count;
        writes++;
        pending.removeBytes(count);
      }
    }
  }
}
