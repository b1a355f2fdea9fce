package dev.writ.server;

import dev.writ.internal.base.Time;
import dev.writ.internal.message.Budget;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Counts the direct memory of a server's large replies and stream items, from when they are encoded
 * until they are sent, and the heap that results hold while they wait for it. Replies are counted
 * apart from the memory for calls, so that unread ones shut no caller out. Its monitor guards all
 * changes, also those of its {@link Share}s.
 */
final class ReplyBudget {
  /**
   * After an overdrawing reply has not grown for this long, another may overdraw. The first may be
   * blocked on a lock that the thread of a waiting one holds.
   */
  private static final long OVERDRAFT_STALL = TimeUnit.MILLISECONDS.toNanos(100);

  private final Budget memory;
  private final long heap;

  /** For replies and calls together. The rest of the direct memory is for the sockets' buffers. */
  private final long limit;

  private volatile long claimed;

  /** The part of {@link #claimed} that is also counted in the memory for calls. */
  private volatile long borrowed;

  private long waitingHeap;
  private @Nullable ReplyClaim overdrawing;
  private long lastOverdrawn;

  ReplyBudget(Budget memory, long heap, long directMemory) {
    this.memory = memory;
    this.heap = heap;
    this.limit = Math.min(directMemory, Long.MAX_VALUE / 16) / 4 * 3;
  }

  /** The bytes of all messages that the server holds. */
  long buffered() {
    return memory.used() + claimed - borrowed;
  }

  /** How many results of this size fit in half of the heap, and at least one. */
  long resultsThatFit(long bytes) {
    long rounding = Math.min(bytes, Math.max(1 << 20, heap / 1024)); // Up to one region of G1.
    return Math.max(1, heap / 2 / Math.max(1, bytes + rounding));
  }

  Share newShare(Budget.Share ofMemory) {
    return new Share(ofMemory);
  }

  /**
   * Counts a result that is to wait on the heap, or returns false if the heap might run out, which
   * would hit the I/O threads too. What the JVM reports as used includes garbage, so a result whose
   * size is known gets a second chance.
   */
  synchronized boolean tryHoldOnHeap(long bytes, boolean sizeKnown) {
    Runtime jvm = Runtime.getRuntime();
    long most = heap / 8 * 5;
    boolean fits =
        (sizeKnown && waitingHeap + bytes <= most) || jvm.totalMemory() - jvm.freeMemory() <= most;
    waitingHeap += fits ? bytes : 0;
    return fits;
  }

  synchronized void releaseHeap(long bytes) {
    waitingHeap -= bytes;
  }

  /** One connection's part. It may hold up to 15 times the unused rest. */
  final class Share {
    /** How many threads wait for room. */
    final AtomicInteger waiting = new AtomicInteger();

    private final Budget.Share ofMemory;
    private volatile long own;
    private volatile boolean backlogged;

    private Share(Budget.Share ofMemory) {
      this.ofMemory = ofMemory;
    }

    /** Called by the event loop with whether messages wait for room in the socket. */
    void setBacklogged(boolean now) {
      backlogged = now;
    }

    /** Whether the connection has so much unsent that it should make no more replies. */
    boolean isNearlyFull() {
      long more = memory.limit() / 4;
      return !ofMemory.fits(own + more, own) || !fits(more, limit);
    }

    private boolean fits(long bytes, long most) {
      long left = most - buffered() - bytes;
      return left >= 0 && own <= 15 * left;
    }

    /**
     * Takes room for a reply. One that can wait stays within three times {@code maxBufferedBytes},
     * which by default is the whole limit.
     */
    boolean tryTake(ReplyClaim claim, int bytes, boolean canWait) {
      synchronized (ReplyBudget.this) {
        long most = canWait ? Math.min(limit, 3 * memory.limit()) : limit;
        boolean taken = claim.overdraws || fits(bytes, most) || tryOverdraw(claim, bytes);
        if (taken) {
          add(bytes);
          lastOverdrawn = overdrawing == claim ? Time.now() : lastOverdrawn;
        }
        return taken;
      }
    }

    /**
     * Replies that are being encoded could fill the budget and all wait. So when a connection has
     * nothing else to send, one reply at a time may pass the limit, and never waits again.
     */
    private boolean tryOverdraw(ReplyClaim claim, int bytes) {
      boolean free = overdrawing == null || Time.now() - lastOverdrawn > OVERDRAFT_STALL;
      if (free && !backlogged && buffered() + bytes <= limit + limit / 12) {
        overdrawing = claim;
        claim.overdraws = true;
      }
      return claim.overdraws;
    }

    void giveBack(ReplyClaim claim, long bytes) {
      synchronized (ReplyBudget.this) {
        add(-bytes);
        if (overdrawing == claim) {
          overdrawing = null;
        }
      }
    }

    /** Calls that come later must fit too, so the last replies take up to half of their memory. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Callers hold the monitor.
    private void add(long bytes) {
      claimed += bytes;
      own += bytes;
      long half = memory.limit() / 2;
      long due = Math.min(half, Math.max(0, claimed - Math.max(0, limit - half)));
      memory.charge(due - borrowed);
      borrowed = due;
    }
  }
}
