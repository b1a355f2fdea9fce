package dev.writ.internal.ring;

import static java.util.Objects.requireNonNull;

import dev.writ.internal.threads.BatonLoop;
import dev.writ.internal.transport.Link;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The handler next to a Unix socket, which holds the connection's shared file while it has one, and
 * diverts the bytes through it. The two sides agree on that in frames of the native wire, and so
 * only once they are authenticated, and under whatever protects their calls. Owned by the event
 * loop.
 */
public abstract class Sharing extends ChannelDuplexHandler {
  private static final Logger log = LoggerFactory.getLogger(Sharing.class);

  /** Sends a frame of the agreement. */
  public interface Sender {
    void send(Consumer<ByteBuf> fields);
  }

  final Link link;

  private final SharedConnections connections;
  private @Nullable ChannelHandlerContext context;
  private long bytesRead;
  private long bytesWritten;
  private boolean opening;
  private @Nullable RingFile file;
  private @Nullable Diversion diversion;
  private boolean counted;

  /** Once bytes may have been lost, no more must pass. */
  private @Nullable Throwable failure;

  Sharing(Link link, SharedConnections connections) {
    this.link = link;
    this.connections = connections;
  }

  /** Null if this connection never shares. */
  public static @Nullable Sharing of(Link link) {
    return link.channel().pipeline().get(Sharing.class);
  }

  /** Reads a frame of the agreement. */
  public abstract void onFrame(ByteBuf fields) throws IOException;

  /** The file that was asked for with {@link #acquire} is held from now on. */
  abstract void acquired(RingFile file);

  abstract void notAcquired();

  /** Bytes are passing, in either direction and by either way. */
  void carried(int bytes) {}

  final ChannelHandlerContext context() {
    return requireNonNull(context);
  }

  /** A wake-up has been sent or received. */
  void signalled() {}

  final boolean mayAcquire() {
    return !opening && file == null && failure == null;
  }

  /** Opens a file off the event loop, if the bound allows one more. */
  final void acquire(Callable<RingFile> open) {
    if (!connections.permits.tryAcquire()) {
      stayOnSocket("maxSharedConnections is reached");
      return;
    }
    opening = true;
    try {
      connections.blocking.execute(() -> openOffLoop(open));
    } catch (Throwable e) {
      notOpened(e);
    }
  }

  private void openOffLoop(Callable<RingFile> open) {
    RingFile opened;
    try {
      opened = open.call();
    } catch (Throwable e) {
      link.runOnLoop(() -> notOpened(e));
      return;
    }
    try {
      link.channel().eventLoop().execute(() -> hold(opened));
    } catch (RejectedExecutionException stopped) {
      opened.close();
    }
  }

  private void notOpened(Throwable cause) {
    opening = false;
    connections.permits.release();
    stayOnSocket(cause.toString());
  }

  private void hold(RingFile opened) {
    opening = false;
    file = opened;
    if (link.isOpen()) {
      acquired(opened);
    } else {
      release();
    }
  }

  final void stayOnSocket(String reason) {
    log.debug("{} stays on its socket: {}", link.channel(), reason);
    notAcquired();
  }

  /** From now on the peer may begin to write to its ring. */
  final Diversion divert(RingMemory memory, int inputRing, int outputRing) {
    diversion = new Diversion(this, memory, inputRing, outputRing);
    startPolling(diversion);
    return diversion;
  }

  void startPolling(Diversion source) {
    loop().addSource(source);
  }

  void stopPolling(Diversion source) {
    loop().removeSource(source);
  }

  private BatonLoop loop() {
    return (BatonLoop) link.channel().eventLoop();
  }

  /** Both directions go through the rings now. */
  void ringsBegan() {
    log.debug("{} shares memory", link.channel());
    counted = true;
    connections.sharing.incrementAndGet();
  }

  final void ringsEnded() {
    log.debug("{} is back on its socket", link.channel());
    release();
  }

  /** Frees the file, if there is one. */
  void release() {
    assert link.isOwner();
    Diversion ended = diversion;
    diversion = null;
    if (file != null) {
      file.close();
      file = null;
      connections.permits.release();
    }
    if (counted) {
      counted = false;
      connections.sharing.decrementAndGet();
    }
    if (ended != null) {
      stopPolling(ended);
      ended.discard(failure != null ? failure : new ClosedChannelException());
    }
  }

  /** Ends the connection in a task of its own, since TLS may be in the middle of a write. */
  final void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
      release();
      link.runOnLoop(() -> link.abort(cause));
    }
  }

  final void deliver(ByteBuf bytes) {
    carried(bytes.readableBytes());
    context().fireChannelRead(bytes);
  }

  final long bytesWritten() {
    return bytesWritten;
  }

  final void writeToSocket(ByteBuf bytes, ChannelPromise promise) {
    bytesWritten += bytes.readableBytes();
    var unused = context().write(bytes, promise);
  }

  @Override
  public final void handlerAdded(ChannelHandlerContext added) {
    context = added;
  }

  @Override
  public final void channelRead(ChannelHandlerContext unused, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    long offset = bytesRead;
    bytesRead += bytes.readableBytes();
    if (failure != null) {
      bytes.release();
    } else if (diversion != null) {
      diversion.readSocket(bytes, offset);
    } else {
      deliver(bytes);
    }
  }

  @Override
  public final void write(ChannelHandlerContext unused, Object message, ChannelPromise promise) {
    ByteBuf bytes = (ByteBuf) message;
    int count = bytes.readableBytes();
    if (failure != null) {
      bytes.release();
      promise.tryFailure(failure);
    } else if (diversion != null && diversion.takesWrites()) {
      diversion.write(bytes, promise);
    } else {
      writeToSocket(bytes, promise);
    }
    carried(count);
  }

  /** A peer that closes with a signal unread resets the socket, which then ends in an error. */
  @Override
  public final void exceptionCaught(ChannelHandlerContext unused, Throwable cause) {
    readLast();
    context().fireExceptionCaught(cause);
  }

  private void readLast() {
    if (diversion != null && link.isOpen()) {
      diversion.readLast();
    }
  }

  @Override
  public final void channelInactive(ChannelHandlerContext unused) {
    try {
      readLast();
      release();
    } finally {
      context().fireChannelInactive();
    }
  }
}
