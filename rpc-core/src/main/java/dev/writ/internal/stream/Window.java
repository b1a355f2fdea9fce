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
  static final int LARGEST = 256 << 10;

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

  private final StreamBudget room;
  private final Budget.@Nullable Share sender;

  /** What the peer may still send. Its last item takes this below zero. */
  private long credit;

  private long held;
  private long reserved;
  private long taken;
  private long arrived;
  private int largestItem;

  /** The cost of the item that has been admitted by {@link #reserveFor} and has yet to come. */
  private int admitted;

  private boolean headStart;
  private int size;
  private boolean ended;
  private boolean closed;
  private @Nullable Reference<?> watch;

  Window(StreamBudget room, Budget.@Nullable Share sender) {
    this.sender = sender;
    this.room = room;
  }

  static int cost(Payload item) {
    return item.size() + ITEM_BYTES;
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
    return room.memory.canOverdraw(cost);
  }

  private void charge(long bytes) {
    if (sender == null) {
      room.memory.charge(bytes);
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
        headStart = room.allowsHeadStart(wanted);
      }
      long earned = arrived < ITEMS_TO_JUDGE_SIZE ? 0 : min(LARGEST, GROWTH * taken);
      long target = headStart ? LARGEST : earned;
      size = (int) max(0, min(target, room.allowance(reserved) - largestItem));
      if (size > held) {
        credit = max(credit, size - held);
      } else if (wanted && held == 0) {
        credit = max(credit, 1);
      }
    }
    reserve();
    return (int) (credit - before);
  }

  /** Reserves room for an item that the sender holds back, if there is enough. */
  synchronized boolean reserveFor(int cost) {
    boolean fits = !ended && held + cost <= room.allowance(reserved);
    if (fits) {
      admitted = cost;
      reserve();
    }
    return fits;
  }

  /** The last item may overrun the credit, and is expected to be no larger than those before. */
  private void reserve() {
    long needed = held + (ended ? 0 : max(admitted, credit > 1 ? credit + largestItem : 0));
    room.reserve(needed - reserved);
    reserved = needed;
  }

  /** How much the subscriber should take before the next {@link #refill}. */
  synchronized int batch() {
    return size / 4;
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
        watch = room.closeWhenCollected(stream, this);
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
      room.forget(watch);
    }
  }
}
