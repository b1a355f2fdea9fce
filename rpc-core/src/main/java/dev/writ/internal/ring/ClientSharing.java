package dev.writ.internal.ring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.writ.internal.transport.Link;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The client's part in sharing: it offers a file when the connection is busy, and gives it up when
 * the connection is quiet, or the rings save nothing.
 */
public final class ClientSharing extends Sharing {
  public static final int INVITATION_BYTES = 2 * Long.BYTES;

  /** For tests: share before the first call, and however quiet the connection is. */
  private static final String ALWAYS = "writ.sharing.always";

  private static final long FIRST_PAUSE = SECONDS.toNanos(1);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(16);

  private final Path socket;
  private final Traffic traffic;
  private final boolean always = Boolean.getBoolean(ALWAYS);
  private @Nullable Invitation invitation;
  private @Nullable Runnable whenSettled;
  private @Nullable Future<?> reviewTimer;
  private @Nullable RingFile offered;
  private long nextOffer;
  private long pause = FIRST_PAUSE;

  private record Invitation(SocketId listener, Sender offers) {}

  private ClientSharing(Link link, SharedConnections connections, Path socket) {
    super(link, connections);
    this.socket = socket;
    traffic = new Traffic(link::now);
    nextOffer = link.now();
  }

  /** Lets a new connection to this Unix socket share. */
  public static void install(Link link, SharedConnections connections, Path socket) {
    if (connections.enabled) {
      link.channel().pipeline().addFirst(new ClientSharing(link, connections, socket));
    }
  }

  /**
   * Reads the fields by which the server's greeting invites offers.
   *
   * @param ready lets calls use the connection
   */
  public void invited(ByteBuf greeting, Sender offers, Runnable ready) {
    invitation = new Invitation(SocketId.read(greeting), offers);
    if (always) {
      whenSettled = ready;
      offer(invitation);
    } else {
      ready.run();
    }
  }

  @Override
  void carried(int bytes) {
    traffic.add(bytes);
    if (mayAcquire() && invitation != null && traffic.isBusy() && link.now() - nextOffer >= 0) {
      offer(invitation);
    }
  }

  private void offer(Invitation invited) {
    acquire(
        () -> {
          if (!SocketId.of(socket).equals(invited.listener)) {
            throw new IOException("the socket is forwarded");
          }
          return RingFiles.create();
        });
  }

  @Override
  void acquired(RingFile file) {
    offered = file;
    requireNonNull(invitation).offers.send(file.offer::write);
  }

  @Override
  public void onFrame(ByteBuf fields) throws IOException {
    RingFile file = offered;
    if (file == null) {
      throw new ProtocolException("the server answers an offer of shared memory that was not made");
    }
    offered = null;
    if (fields.readBoolean()) {
      Diversion diversion = divert(file.memory, Layout.TO_CLIENT, Layout.TO_SERVER);
      if (!always) {
        reviewLater(diversion);
      }
      diversion.beginOutput();
    } else {
      release();
      stayOnSocket("the server has declined");
    }
  }

  @Override
  void notAcquired() {
    putOffNextOffer();
    settle();
  }

  private void putOffNextOffer() {
    nextOffer = link.now() + pause;
    pause = Math.min(2 * pause, LONGEST_PAUSE);
  }

  @Override
  void signalled() {
    traffic.addSignal();
  }

  @Override
  void ringsBegan() {
    super.ringsBegan();
    settle();
  }

  private void settle() {
    Runnable ready = whenSettled;
    whenSettled = null;
    if (ready != null && link.isOpen()) {
      ready.run();
    }
  }

  private void reviewLater(Diversion diversion) {
    reviewTimer =
        link.channel()
            .eventLoop()
            .schedule(() -> review(diversion), Traffic.REVIEW_NANOS, NANOSECONDS);
  }

  private void review(Diversion diversion) {
    switch (traffic.review()) {
      case QUIET -> diversion.endOutput();
      case MOSTLY_SIGNALS -> {
        putOffNextOffer();
        diversion.endOutput();
      }
      case WORTH_SHARING -> {
        pause = FIRST_PAUSE;
        reviewLater(diversion);
      }
    }
  }

  @Override
  void release() {
    if (reviewTimer != null) {
      reviewTimer.cancel(false);
      reviewTimer = null;
    }
    super.release();
  }
}
