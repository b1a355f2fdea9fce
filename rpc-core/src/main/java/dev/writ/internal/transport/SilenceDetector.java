package dev.writ.internal.transport;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.writ.internal.base.Time;
import java.net.SocketTimeoutException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Pings a quiet peer, and aborts the link if the peer neither sends nor reads when it should.
 * Silence is counted in ticks, so a pause of this process is one tick however long it was. Owned by
 * the link's event loop.
 */
public final class SilenceDetector {
  private static final int TICKS_PER_TIMEOUT = 6;

  /** Two fewer than a timeout has, since silence begins within a tick and timers may be late. */
  private static final int SILENT_TICKS_TO_GIVE_UP = 4;

  private final Link link;
  private @Nullable Future<?> timer;
  private boolean heard;
  private boolean midFrameBelow;
  private long unsentBytes;
  private int silentTicks;

  SilenceDetector(Link link) {
    this.link = link;
  }

  void start() {
    assert link.isOwner();
    if (timer == null && link.isOpen()) {
      timer = link.channel().eventLoop().schedule(this::tick, tickNanos(), NANOSECONDS);
    }
  }

  void stop() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }

  void heard() {
    heard = true;
  }

  /** Bytes have reached a handler before the link, which passes on only whole frames. */
  public void heardBelow(boolean midFrame) {
    heard = true;
    midFrameBelow = midFrame;
    start();
  }

  private long tickNanos() {
    return link.limits().silenceNanos() / TICKS_PER_TIMEOUT;
  }

  private void tick() {
    timer = null;
    try {
      check();
    } catch (Throwable e) {
      link.abort(e); // Without the timer, nothing would notice a dead peer.
    }
  }

  private void check() throws SocketTimeoutException {
    boolean expected = midFrameBelow || link.expectsPeer();
    long unsentBefore = unsentBytes;
    unsentBytes = link.channel().bytesBeforeWritable();
    // A peer that takes a part of one long write is alive too.
    boolean silent = !heard && unsentBytes >= unsentBefore;
    heard = false;
    silentTicks = silent && expected ? silentTicks + 1 : 0;
    if (silentTicks == SILENT_TICKS_TO_GIVE_UP) {
      throw new SocketTimeoutException(
          "the peer was silent for " + Time.describe(tickNanos() * silentTicks));
    } else if (expected || link.hasCalls()) {
      // A peer that is sending a long message must hear from us: its own pings wait behind that.
      if ((silent || link.session().isMidMessage()) && link.channel().isWritable()) {
        link.session().ping();
      }
      start();
    }
  }
}
