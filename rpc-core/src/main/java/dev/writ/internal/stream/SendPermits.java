package dev.writ.internal.stream;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;

/**
 * Tells the senders on one connection when they may send an item that they have asked about. Items
 * with no reserved room take turns, so many subscribers who resume together cannot fill the memory.
 * Its monitor guards all changes, also those of its {@link Need}s.
 */
public final class SendPermits {
  /** The size of an item that its publisher has yet to make. */
  public static final int UNKNOWN = 0;

  /** A publisher may have nothing to send for a long time, and must not keep its turn. */
  private static final long TURN_OF_UNKNOWN_MILLIS = 50;

  private final ScheduledExecutorService loop;
  private final long limit;
  private final Set<Need> waiting = new LinkedHashSet<>();
  private long admittedBytes;

  public SendPermits(ScheduledExecutorService loop, long bufferedBytes) {
    this.loop = loop;
    this.limit = bufferedBytes / 16;
  }

  /** The answer runs on the event loop when the item may come. */
  public Need newNeed(int bytes, Runnable answer) {
    return new Need(bytes, answer);
  }

  private void giveTurns() {
    while (!waiting.isEmpty()) {
      Need next = waiting.iterator().next();
      int bytes = next.bytes == UNKNOWN ? Window.USUAL : next.bytes;
      if (admittedBytes > 0 && admittedBytes + bytes > limit) {
        return;
      }
      waiting.remove(next);
      next.counted = bytes;
      admittedBytes += bytes;
      next.answer();
    }
  }

  /** One sender's request to send one item. */
  public final class Need {
    final int bytes;

    private final Runnable answer;
    private volatile boolean open = true;
    private int counted;

    private Need(int bytes, Runnable answer) {
      this.bytes = bytes;
      this.answer = answer;
    }

    /** Whether the receiver has yet to decide. */
    boolean isOpen() {
      return open;
    }

    /** Room has been reserved for the item. */
    void admitNow() {
      open = false;
      answer();
    }

    /** The subscriber is waiting, so the item will be taken as soon as it comes. */
    void admitInTurn() {
      synchronized (SendPermits.this) {
        if (open) {
          open = false;
          waiting.add(this);
          giveTurns();
        }
      }
    }

    private void answer() {
      try {
        loop.execute(answer);
        if (bytes == UNKNOWN) {
          var unused = loop.schedule(this::close, TURN_OF_UNKNOWN_MILLIS, MILLISECONDS);
        }
      } catch (RejectedExecutionException closed) {
        // The connection has gone with its loop, and that ends the stream.
      }
    }

    /** The item has been taken, or is no longer expected. */
    void close() {
      synchronized (SendPermits.this) {
        open = false;
        waiting.remove(this);
        admittedBytes -= counted;
        counted = 0;
        giveTurns();
      }
    }
  }
}
