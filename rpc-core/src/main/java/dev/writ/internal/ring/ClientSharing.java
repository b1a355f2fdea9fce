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
 * the connection is quiet.
 */
public final class ClientSharing extends Sharing {
  /** For tests: share before the first call, and however quiet the connection is. */
  private static final String ALWAYS = "writ.sharing.always";

  private static final long FIRST_PAUSE = SECONDS.toNanos(1);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(60);

  private final Path socket;
  private final Traffic traffic;
  private final boolean always = Boolean.getBoolean(ALWAYS);
  private @Nullable Invitation invitation;
  private @Nullable Runnable whenSettled;
  private @Nullable Future<?> quietTimer;
  private boolean answerDue;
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
    if (!hasFile() && invitation != null && traffic.isBusy() && link.now() - nextOffer >= 0) {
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
    answerDue = true;
    requireNonNull(invitation).offers.send(file.offer::write);
  }

  @Override
  public void onFrame(ByteBuf fields) throws IOException {
    if (!answerDue) {
      throw new ProtocolException("the server answers an offer of shared memory that was not made");
    }
    answerDue = false;
    if (fields.readBoolean()) {
      pause = FIRST_PAUSE;
      Diversion diversion = divert(Layout.TO_CLIENT, Layout.TO_SERVER);
      if (!always) {
        endWhenQuiet(diversion);
      }
      diversion.beginOutput();
    } else {
      release();
      stayOnSocket("the server has declined");
    }
  }

  @Override
  void notAcquired() {
    nextOffer = link.now() + pause;
    pause = Math.min(2 * pause, LONGEST_PAUSE);
    settle();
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

  private void endWhenQuiet(Diversion diversion) {
    Runnable check =
        () -> {
          if (traffic.wasQuiet()) {
            diversion.endOutput();
          } else {
            endWhenQuiet(diversion);
          }
        };
    quietTimer = link.channel().eventLoop().schedule(check, Traffic.QUIET_NANOS, NANOSECONDS);
  }

  @Override
  void release() {
    if (quietTimer != null) {
      quietTimer.cancel(false);
      quietTimer = null;
    }
    super.release();
  }
}
