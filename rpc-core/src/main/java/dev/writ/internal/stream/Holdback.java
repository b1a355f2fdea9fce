package dev.writ.internal.stream;

import dev.writ.internal.base.Recovery;
import dev.writ.internal.message.Payload;
import dev.writ.internal.threads.Mailbox;
import org.jspecify.annotations.Nullable;

/**
 * Keeps back an item of one outgoing stream that is larger than its receiver has reserved room for,
 * until the receiver admits it. While many items are kept so, it also asks before the next is made.
 * Its monitor guards the item and the ending.
 */
final class Holdback {
  private final StreamSender sender;
  private final StreamBudget budget;

  private volatile boolean asking;

  /** Whether the next item may go whatever its size. */
  private volatile boolean admitted;

  private int largestItem;
  private boolean stopped;
  private @Nullable Payload item;
  private @Nullable Runnable ending;

  Holdback(StreamSender sender, StreamBudget budget) {
    this.sender = sender;
    this.budget = budget;
  }

  boolean isAsking() {
    return asking;
  }

  /** Whether the publisher may be asked for an item. If not, the sender pulls when it may. */
  boolean allowsAnother() {
    if (admitted || !budget.holdsBackMuch(sender.throttle)) {
      return true;
    }
    asking = true;
    sender.port.post(new SendingNeed(SendPermits.UNKNOWN));
    return false;
  }

  /**
   * Returns true if the item must wait here for the receiver, and false if it may be sent now.
   *
   * @param credit the stream's credit before the item's cost was subtracted
   */
  boolean keeps(Payload encoded, int cost, long credit) {
    // A credit of 1 only says that the subscriber is waiting; no room is reserved for it.
    boolean expected = cost <= Window.SMALL_ITEM || (credit > 1 && cost <= credit + largestItem);
    largestItem = Math.max(largestItem, cost);
    if (admitted) {
      admitted = false;
      return false;
    } else if (expected || !budget.canHoldBack(cost)) {
      return false;
    }
    SendingNeed need = new SendingNeed(cost);
    synchronized (this) {
      budget.holdBack(sender.throttle, cost);
      encoded.takeCount().run();
      item = encoded;
      asking = true;
    }
    sender.port.post(need);
    return true;
  }

  /** Ends the stream now, or on the executor once the item that is kept has gone. */
  void afterItem(Runnable end) {
    synchronized (this) {
      if (item != null) {
        ending = end;
        return;
      }
    }
    end.run();
  }

  /** On the event loop: the call has ended. */
  void stop() {
    assert Mailbox.isOwner(sender.port.loop());
    stopped = true;
    if (asking) {
      sender.port.forgetNeed();
      releaseItem();
    }
  }

  private void answered(int bytes) {
    admitted = bytes == SendPermits.UNKNOWN;
    releaseItem();
    asking = false;
    sender.pullSoon();
  }

  /** On the event loop: sends or drops the item that is kept, and then lets the stream end. */
  private void releaseItem() {
    Payload kept;
    Runnable end;
    synchronized (this) {
      kept = item;
      end = ending;
      item = null;
      ending = null;
    }
    if (kept == null) {
      return;
    }
    int cost = Window.cost(kept);
    budget.holdBack(sender.throttle, -cost);
    if (stopped) {
      kept.release();
    } else {
      sender.new Sending(kept, cost).run();
    }
    if (end != null) {
      Recovery.execute(sender.executor, end);
    }
  }

  private final class SendingNeed extends Mailbox.Task {
    private final int bytes;

    SendingNeed(int bytes) {
      this.bytes = bytes;
    }

    @Override
    public void run() {
      if (stopped) {
        releaseItem();
      } else {
        sender.port.sendNeed(bytes, () -> answered(bytes));
      }
    }
  }
}
