package dev.writ.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.writ.internal.threads.Mailbox;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Judges a router's load by the share of the time in which work waits in its mailbox. Calls that
 * wait for a slow server are not in there, and a burst is there only briefly, so neither looks like
 * saturation. A marker goes through the mailbox again and again to time that wait, so the cost is
 * for each batch, not for each call. Any thread may call {@link #arriving}; the router's event loop
 * owns the rest.
 */
final class LoadMeter {
  static final long PERIOD_NANOS = MILLISECONDS.toNanos(500);

  enum Load {
    /** Half as many loops would do, or it is the servers that cannot keep up. */
    LIGHT,
    BUSY,
    /** Several threads wait for the loop most of the time. */
    SATURATED
  }

  private final Mailbox mailbox;
  private final LongSupplier clock;
  private final Consumer<Load> listener;
  private final Marker marker = new Marker();
  private long periodStart;
  private long waited;
  private long waitedBySeveral;
  private long calls;
  private long refusals;

  /**
   * @param listener is told on the loop, after each period that had work
   */
  LoadMeter(Mailbox mailbox, LongSupplier clock, Consumer<Load> listener) {
    this.mailbox = mailbox;
    this.clock = clock;
    this.listener = listener;
    periodStart = clock.getAsLong();
  }

  /** This thread is about to post a task, which will take the marker along. */
  void arriving() {
    long thread = Thread.currentThread().getId();
    if (!marker.posted.get() && marker.posted.compareAndSet(false, true)) {
      marker.poster = thread;
      marker.joined = false;
      marker.postedAt = clock.getAsLong();
      mailbox.addQuietly(marker);
    } else if (!marker.joined && marker.poster != thread) {
      marker.joined = true;
    }
  }

  void callStarted() {
    calls++;
  }

  void serverRefused() {
    refusals++;
  }

  /** It is used again, so that posting a call needs no memory and cannot fail for lack of it. */
  private final class Marker extends Mailbox.Task {
    final AtomicBoolean posted = new AtomicBoolean();
    long postedAt;

    // These two are shared without a lock: a lost update only misjudges one wait.
    long poster;

    /** Whether another thread has posted behind it. One thread alone cannot use two routers. */
    boolean joined;

    @Override
    public void run() {
      long now = clock.getAsLong();
      waited += now - postedAt;
      waitedBySeveral += joined ? now - postedAt : 0;
      posted.set(false);
      if (now - periodStart >= PERIOD_NANOS) {
        endPeriod(now);
      }
    }
  }

  private void endPeriod(long now) {
    Load load = judge(now - periodStart);
    periodStart = now;
    waited = 0;
    waitedBySeveral = 0;
    calls = 0;
    refusals = 0;
    listener.accept(load);
  }

  private Load judge(long period) {
    // More connections to an overloaded server would only take room from its other clients.
    if (refusals > calls / 100) {
      return Load.LIGHT;
    }
    // A lone caller can spend over a quarter of its time waiting for the loop to wake.
    if (waited < period / 2 && waitedBySeveral < period / 4) {
      return Load.LIGHT;
    }
    // The server's loop for the connection has about as much to do, and may be full a little
    // sooner.
    return waitedBySeveral > period / 3 * 2 ? Load.SATURATED : Load.BUSY;
  }
}
