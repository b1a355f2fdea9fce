package dev.writ.internal.stream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.util.concurrent.Ticker;
import java.util.function.LongConsumer;

/**
 * How long one connection's peer takes to answer a ping. It keeps the shortest time: longer ones
 * include queues, which a window that followed them would make longer still. The event loop
 * measures, and any thread may read.
 */
public final class RoundTrip {
  static final long UNKNOWN = 0;

  private static final long BETWEEN_PINGS_NANOS = MILLISECONDS.toNanos(5);

  /** After such a pause the queues are empty, and the route may have changed. */
  private static final long FORGET_AFTER_NANOS = SECONDS.toNanos(10);

  private final Ticker clock;

  /** So far back that every moment is positive, and the first ping is due. */
  private final long origin;

  private long lastPing;
  private volatile long shortest = UNKNOWN;

  public RoundTrip(Ticker clock) {
    this.clock = clock;
    this.origin = clock.nanoTime() - FORGET_AFTER_NANOS;
  }

  /** Has a ping sent, unless one went a moment ago. Its id is the time. */
  public void measure(LongConsumer ping) {
    long now = now();
    if (now - lastPing >= FORGET_AFTER_NANOS) {
      shortest = UNKNOWN;
    }
    if (now - lastPing >= BETWEEN_PINGS_NANOS) {
      lastPing = now;
      ping.accept(now);
    }
  }

  /** A pong has come. Pings that only look for a sign of life have the id 0. */
  public void answered(long id) {
    if (id > 0 && id <= lastPing) {
      long nanos = Math.max(1, now() - id);
      shortest = shortest == UNKNOWN ? nanos : Math.min(shortest, nanos);
    }
  }

  /** The round trip, or {@link #UNKNOWN}. */
  long nanos() {
    return shortest;
  }

  long now() {
    return clock.nanoTime() - origin;
  }
}
