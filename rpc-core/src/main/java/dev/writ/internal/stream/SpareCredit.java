package dev.writ.internal.stream;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Returns the credit that an outgoing stream has stopped using. Its receiver has reserved room for
 * that credit and cannot withdraw it, so a stream that was fast once would keep the room from
 * others for as long as it is open. Owned by the event loop.
 */
final class SpareCredit {
  private static final long SECONDS_BETWEEN_CHECKS = 1;

  private final StreamSender.Port port;
  private final AtomicLong credit;
  private @Nullable Future<?> timer;
  private boolean stopped;

  /** What the credit would be if nothing had been sent since the timer was set. */
  private long creditIfUnused;

  SpareCredit(StreamSender.Port port, AtomicLong credit) {
    this.port = port;
    this.credit = credit;
  }

  /** The credit has been raised by this much. */
  void granted(int bytes) {
    creditIfUnused += bytes;
    watch();
  }

  /** The call has ended. */
  void stop() {
    stopped = true;
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private void watch() {
    long current = credit.get();
    if (timer == null && !stopped && current > Window.USUAL && port.canReturnCredit()) {
      creditIfUnused = current;
      timer = port.loop().schedule(this::check, SECONDS_BETWEEN_CHECKS, SECONDS);
    }
  }

  /** The stream keeps as much as it has used since the last check, and at least a usual window. */
  private void check() {
    timer = null;
    long current = credit.get();
    long kept = Math.max(Window.USUAL, creditIfUnused - current);
    long spare = Math.min(current - kept, Window.LARGEST);
    if (spare > 0 && credit.compareAndSet(current, current - spare)) {
      port.returnCredit((int) spare);
    }
    watch();
  }
}
