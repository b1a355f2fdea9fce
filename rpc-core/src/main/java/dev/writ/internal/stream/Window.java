package dev.writ.internal.stream;

import static java.lang.Math.max;
import static java.lang.Math.min;

import dev.writ.internal.message.Budget;
import dev.writ.internal.message.Payload;
import java.lang.ref.Reference;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * How much of one incoming stream may be on its way or waiting to be taken. Credit is granted only
 * for room that has been reserved. With no room, a subscriber that waits still gets one item at a
 * time, so slow subscribers never stop the others. Guarded by its own monitor.
 */
final class Window {
  /** The size on a short link. Only {@link WindowGrowth} takes a window beyond it. */
  static final int USUAL = 256 << 10;

  /** The size that no window passes, whatever the link and the memory. */
  static final int LARGEST = 256 << 20;

  /** An item that costs no more than this is sent without asking. */
  static final int SMALL_ITEM = 1 << 10;

  /** Added to each item's size, so that empty items are bounded too. */
  private static final int ITEM_BYTES = 64;

  /** A window that started small is this many times what its subscriber has taken. */
  private static final int GROWTH = 4;

  /**
   * A stream without a head start runs ahead after this many, since a first item may be untypical.
   */
  private static final int ITEMS_TO_JUDGE_SIZE = 4;

  private final StreamBudget budget;
  private final Budget.@Nullable Share sender;

  /** What the peer may still send. Its last item takes this below zero. */
  private long credit;

  private long held;
  private long reserved;

  /** The part of what is reserved that only a grown window has. */
  private long reservedByGrowth;

  private long taken;
  private long arrived;
  private int largestItem;

  /** The cost of the item that has been admitted by {@link #reserveFor} and has yet to come. */
  private int admitted;

  private @Nullable WindowGrowth growth;
  private boolean hasGrown;
  private boolean headStart;
  private int size;
  private boolean ended;
  private boolean closed;
  private @Nullable Reference<?> watch;

  Window(StreamBudget budget, Budget.@Nullable Share sender) {
    this.sender = sender;
    this.budget = budget;
  }

  static int cost(Payload item) {
    return item.size() + ITEM_BYTES;
  }

  /** From now on the window may grow, as far as this link needs. */
  synchronized void follow(RoundTrip link) {
    growth = new WindowGrowth(link);
  }

  /** Counts an item in. Returns false if it is far larger than was reserved, and does not fit. */
  synchronized boolean arrive(int cost) throws ProtocolException {
    if (closed) {
      return true;
    } else if (credit <= 0) {
      throw new ProtocolException("a stream item came without credit");
    } else if (held + cost > reserved && !fitsUnreserved(cost)) {
      return false;
    }
    charge(cost);
    credit -= cost;
    held += cost;
    arrived++;
    if (held > reserved || cost > largestItem || admitted > 0) {
      largestItem = max(largestItem, cost);
      admitted = 0;
      reserve();
    }
    return true;
  }

  private boolean fitsUnreserved(int cost) {
    if (sender != null && cost > SMALL_ITEM) {
      return sender.fits(cost);
    }
    return budget.memory.canOverdraw(cost);
  }

  private void charge(long bytes) {
    if (sender == null) {
      budget.memory.charge(bytes);
    } else {
      sender.charge(bytes);
    }
  }

  /**
   * Counts out what the subscriber has taken, and returns how much more credit to grant.
   *
   * @param wanted whether the subscriber is waiting for an item
   */
  synchronized int refill(int freed, boolean wanted) {
    if (closed) {
      return 0;
    }
    charge(-freed);
    held -= freed;
    taken += freed;
    long before = credit;
    if (!ended) {
      if (taken == 0) {
        headStart = budget.allowsHeadStart(wanted);
      }
      resize(growth == null ? USUAL : growth.afterTaking(freed));
      if (size > held) {
        credit = max(credit, size - held);
      } else if (wanted && held == 0) {
        credit = max(credit, 1);
      }
    }
    reserve();
    return (int) (credit - before);
  }

  private void resize(long neededByLink) {
    long earned = arrived < ITEMS_TO_JUDGE_SIZE ? 0 : min(USUAL, GROWTH * taken);
    long usual = headStart ? USUAL : earned;
    size = (int) max(0, min(usual, budget.allowance(reserved) - largestItem));
    if (usual == USUAL && neededByLink > USUAL) {
      size = (int) max(size, min(neededByLink, budget.allowanceToGrow(reserved) - largestItem));
      hasGrown |= size > USUAL;
    }
  }

  /** The sender will not use this much of its credit. */
  synchronized void takeBack(int bytes) throws ProtocolException {
    if (ended) {
      return;
    } else if (bytes > credit) {
      throw new ProtocolException(
          "a stream returned " + bytes + " bytes of credit, but had only " + credit);
    }
    credit -= bytes;
    reserve();
  }

  /** Reserves room for an item that the sender holds back, if there is enough. */
  synchronized boolean reserveFor(int cost) {
    boolean fits = !ended && held + cost <= max(reserved, budget.allowance(reserved));
    if (fits) {
      admitted = cost;
      reserve();
    }
    return fits;
  }

  /** The last item may overrun the credit, and is expected to be no larger than those before. */
  private void reserve() {
    long needed = held + (ended ? 0 : max(admitted, credit > 1 ? credit + largestItem : 0));
    long byGrowth = hasGrown ? max(0, needed - USUAL - largestItem) : 0;
    budget.reserve(needed - reserved, byGrowth - reservedByGrowth);
    reserved = needed;
    reservedByGrowth = byGrowth;
  }

  /** How much the subscriber should take before the next {@link #refill}. */
  synchronized int batch() {
    return min(size / 4, USUAL);
  }

  synchronized boolean hasNoCredit() {
    return credit <= 0;
  }

  /** No more items will come. Those that have stay counted for as long as the stream holds them. */
  synchronized void end(Object stream) {
    if (!ended && !closed) {
      ended = true;
      reserve();
      if (held > 0) {
        watch = budget.closeWhenCollected(stream, this);
      }
    }
  }

  /** The items are gone. */
  synchronized void close() {
    closed = true;
    ended = true;
    charge(-held);
    held = 0;
    reserve();
    if (watch != null) {
      budget.forget(watch);
    }
  }
}
